package dicejudge;

import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Reads requests and writes replies as plain bytes. With readers and strings, most of a run goes to their JIT. */
final class Channel {
    private static final int BUFFER_BYTES = 1 << 16, LONGEST_NUMBER = 21;

    char operation;

    private final InputStream requests = new FileInputStream("/dev/fd/3");
    private final OutputStream replies = new FileOutputStream("/dev/fd/4", true);
    private final byte[] input = new byte[BUFFER_BYTES], tag = new byte[64];
    private byte[] numbers = new byte[BUFFER_BYTES];
    private int position, filled, tagLength, numbersLength;
    private int last = '\n';

    Channel() throws IOException {}

    /** Skips what is left of the last request, and reads the next up to its numbers. False means that none came. */
    boolean startRequest() throws IOException {
        while (last != '\n' && last >= 0) read();
        for (tagLength = 0; read() > ' '; tagLength++) tag[tagLength] = (byte) last;
        tag[tagLength++] = ' ';
        operation = (char) read();
        while (last > ' ') read();
        return last >= 0;
    }

    long take() throws IOException {
        boolean isNegative = read() == '-';
        long number = isNegative ? 0 : last - '0';
        while (read() > ' ') number = 10 * number + last - '0';
        return isNegative ? -number : number;
    }

    int[] takeInts() throws IOException {
        int[] items = new int[(int) take()];
        for (int i = 0; i < items.length; i++) items[i] = (int) take();
        return items;
    }

    void put(long number) {
        if (numbersLength + LONGEST_NUMBER > numbers.length) numbers = Arrays.copyOf(numbers, 2 * numbers.length);
        numbers[numbersLength++] = ' ';
        if (number < 0) numbers[numbersLength++] = '-';
        int first = numbersLength;
        for (long rest = number; rest != 0 || numbersLength == first; rest /= 10) numbersLength++;
        for (int place = numbersLength - 1; place >= first; place--, number /= 10) {
            numbers[place] = (byte) ('0' + Math.abs(number % 10));
        }
    }

    byte[] takeBytes() throws IOException {
        byte[] bytes = new byte[(int) take()];
        for (int i = 0; i < bytes.length; i++) bytes[i] = (byte) take();
        return bytes;
    }

    void putBytes(byte[] bytes) {
        put(bytes.length);
        for (byte item : bytes) put(item & 255);
    }

    /** How much has been put, for `dropNumbers`. */
    int position() {
        return numbersLength;
    }

    void dropNumbers(int position) {
        numbersLength = position;
    }

    /** Sends the request's tag, the text, and the numbers that were put. */
    void reply(String text) throws IOException {
        byte[] start = text.replace('\n', ' ').getBytes(StandardCharsets.UTF_8);
        byte[] line = Arrays.copyOf(tag, tagLength + start.length + numbersLength + 1);
        System.arraycopy(start, 0, line, tagLength, start.length);
        System.arraycopy(numbers, 0, line, tagLength + start.length, numbersLength);
        line[line.length - 1] = '\n';
        dropNumbers(0);
        replies.write(line);
    }

    private int read() throws IOException {
        if (position == filled) refill();
        last = filled > 0 ? input[position++] : -1;
        return last;
    }

    private void refill() throws IOException {
        position = 0;
        filled = Math.max(0, requests.read(input));
    }
}

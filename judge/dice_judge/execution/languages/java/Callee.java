package dicejudge;

import java.io.*;
import java.lang.reflect.*;
import java.nio.charset.StandardCharsets;
import java.util.*;

/** What the problem asks of one function, or of one member of a class: its names, its types and its effects. */
final class Callee {
    static final Tap TAP = new Tap();

    final List<String> names;
    final Shape returns;
    final Shape[] types;
    final boolean prints;
    boolean takesAnyResult; // The story reads the result in its own way, or not at all.
    private final List<String> raises, changes;

    /** A call ended in an exception that the problem declares. There is a bit for each that it counts as. */
    static final class Raised {
        int bits;
        Throwable error;
    }

    private static final class Printed {
        Object result;
        byte[] text;
    }

    /** A call printed more than any answer has. */
    static final class Flood extends Error {
        Flood() {
            super("H output of more than " + Shape.MAX_ITEMS + " bytes");
        }
    }

    /** Standard output, where printing counts. It is in place before the submission can keep the stream. */
    static final class Tap extends OutputStream {
        private final PrintStream original = System.out;
        private ByteArrayOutputStream heard;

        @Override
        public void write(int item) {
            write(new byte[] {(byte) item}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int start, int length) {
            if (heard == null) original.write(bytes, start, length);
            else heard.write(bytes, start, length);
            if (heard != null && heard.size() > Shape.MAX_ITEMS) throw new Flood();
        }

        @Override
        public void flush() {
            original.flush();
        }
    }

    /** The terms are its names, its exceptions, the arguments that it changes, whether it prints, and its types. */
    Callee(List<String> terms) {
        names = wordsIn(terms.get(0));
        raises = wordsIn(terms.get(1));
        changes = wordsIn(terms.get(2));
        prints = !terms.get(3).isEmpty();
        returns = new Shape(terms.get(4));
        types = new Shape[terms.size() - 5];
        for (int i = 0; i < types.length; i++) types[i] = new Shape(terms.get(5 + i));
    }

    private static List<String> wordsIn(String text) {
        return text.isEmpty() ? List.of() : List.of(text.split(" "));
    }

    /** Those that suit the problem, and are nearest to its own name and types. An overload may be a helper. */
    <T extends Executable> List<T> best(List<T> offered) {
        TreeMap<Integer, List<T>> byDistance = new TreeMap<>();
        for (T other : offered) {
            if (!suits(other)) continue;
            int distance = names.size() * departuresOf(other) + names.indexOf(other.getName());
            byDistance.putIfAbsent(distance, new ArrayList<>());
            byDistance.get(distance).add(other);
        }
        return byDistance.isEmpty() ? List.of() : byDistance.firstEntry().getValue();
    }

    boolean suits(Executable other) {
        return (other instanceof Constructor || names.contains(other.getName())) && departuresOf(other) >= 0;
    }

    /** How many of its types are not the plainest for their values, or -1 if one does not suit at all. */
    private int departuresOf(Executable other) {
        Type[] parameters = other.getGenericParameterTypes();
        if (parameters.length != types.length) return -1;
        int count = 0;
        if (!takesAnyResult) {
            if (!returns.suits(((Method) other).getGenericReturnType(), true)) return -1;
            if (!returns.isPlainest(((Method) other).getReturnType())) count++;
        }
        for (int i = 0; i < types.length; i++) {
            if (!types[i].suits(parameters[i], false)) return -1;
            if (!types[i].isPlainest(other.getParameterTypes()[i])) count++;
        }
        return count;
    }

    static List<Method> methodsOf(Class<?> type) {
        List<Method> offered = new ArrayList<>(Arrays.asList(type.getMethods()));
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            offered.addAll(Arrays.asList(owner.getDeclaredMethods()));
        }
        return offered;
    }

    Object[] takeArguments(Type[] declared, Channel channel) throws IOException, ReflectiveOperationException {
        Object[] arguments = new Object[types.length];
        for (int i = 0; i < types.length; i++) arguments[i] = types[i].take(declared[i], channel);
        return arguments;
    }

    void start() {
        if (prints) TAP.heard = new ByteArrayOutputStream();
    }

    /** The outcome of a call that has returned. */
    Object returned(Object result) {
        if (!prints) return result;
        System.out.flush();
        Printed printed = new Printed();
        printed.result = result;
        printed.text = TAP.heard.toByteArray();
        TAP.heard = null;
        return printed;
    }

    /** The outcome of a call that has thrown, if the problem declares that exception. */
    Raised threw(InvocationTargetException thrown) throws InvocationTargetException {
        TAP.heard = null;
        Raised raised = new Raised();
        raised.error = thrown.getCause();
        for (Class<?> kind = raised.error.getClass(); kind != null; kind = kind.getSuperclass()) {
            for (int i = 0; i < raises.size(); i++) {
                if (List.of(raises.get(i).split(",")).contains(kind.getSimpleName())) raised.bits |= 1 << i;
            }
        }
        if (raised.bits == 0 || raised.error instanceof VirtualMachineError) throw thrown;
        return raised;
    }

    void putAnswer(Object outcome, Object[] input, Channel channel) throws Shape.Misfit, IllegalAccessException {
        if (!raises.isEmpty()) channel.put(outcome instanceof Raised ? ((Raised) outcome).bits : 0);
        if (outcome instanceof Raised) {
            String error = Driver.failure(((Raised) outcome).error).substring("E ".length());
            channel.putBytes(error.getBytes(StandardCharsets.UTF_8));
            return;
        }
        returns.put(prints ? ((Printed) outcome).result : outcome, channel);
        for (String place : changes) {
            int index = Integer.parseInt(place);
            try {
                types[index].put(input[index], channel);
            } catch (Shape.Misfit misfit) {
                throw new Shape.Misfit(misfit.getMessage().replaceFirst("^\\? ", "? #" + place + " "));
            }
        }
        if (prints) channel.putBytes(((Printed) outcome).text);
    }
}

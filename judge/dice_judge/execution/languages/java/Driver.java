package dicejudge;

import java.io.*;
import java.lang.reflect.*;
import java.nio.charset.StandardCharsets;
import java.util.*;

/** Calls a Java submission inside the sandbox. docs/architecture.md describes the protocol. */
public final class Driver implements Runnable {
    private static final int MAX_ITEMS = Integer.parseInt(System.getenv("DICE_JUDGE_MAX_ITEMS"));
    private static final String LOADER = "submission";

    private final Map<String, byte[]> classes = new TreeMap<>();
    private final String className, methodName; // The first is empty if any class will do.
    private final Class<?>[] types;
    private final Class<?> returns;
    private final Properties properties = (Properties) System.getProperties().clone();
    private final File folder = new File("").getAbsoluteFile();
    private final Locale locale = Locale.getDefault();
    private final PrintStream out = System.out, err = System.err;

    private Constructor<?> constructor;
    private Method method;
    private boolean stateful, used;
    private Channel channel;

    /** A reply that is not a value. */
    private static final class Reply extends Exception {
        Reply(String text) {
            super(text, null, false, false);
        }
    }

    private final class Loader extends ClassLoader {
        Loader() {
            super(LOADER, ClassLoader.getPlatformClassLoader());
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            byte[] bytes = classes.get(name);
            if (bytes == null) return super.loadClass(name, resolve);
            synchronized (this) {
                Class<?> loaded = findLoadedClass(name);
                return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length);
            }
        }
    }

    public static void main(String[] args) throws IOException {
        new Thread(new Driver(args), "main").start();
    }

    private Driver(String[] args) throws IOException {
        readClasses(new File(args[0]), "");
        className = args[2];
        methodName = args[3];
        returns = typeOf(args[4]);
        types = new Class<?>[args.length - 5];
        for (int i = 0; i < types.length; i++) types[i] = typeOf(args[5 + i]);
    }

    @Override
    public void run() {
        try {
            channel = new Channel();
            channel.reply("ready");
            while (channel.startRequest()) {
                String reply = answer(channel.operation);
                out.flush();
                err.flush();
                channel.reply(reply);
            }
        } catch (IOException error) {
            error.printStackTrace();
        }
        Runtime.getRuntime().halt(0);
    }

    /** The reply's text. A value's numbers follow it, and wait in the channel. */
    private String answer(char op) {
        try {
            if (op == 'L') {
                load();
                return "K";
            }
            Object[][] inputs = new Object[op == 'B' ? (int) channel.take() : 1][];
            for (int i = 0; i < inputs.length; i++) inputs[i] = takeArguments();
            if (op != 'B' && used && mayHaveLeftovers()) load();
            restoreSettings();
            used = true;
            Object[] results = new Object[inputs.length];
            long start = System.nanoTime();
            for (int i = 0; i < inputs.length; i++) results[i] = call(inputs[i]);
            long elapsed = System.nanoTime() - start;
            for (Object result : results) put(result);
            return op == 'B' ? "T " + elapsed : "=";
        } catch (Reply reply) {
            channel.dropNumbers();
            return reply.getMessage();
        } catch (Throwable error) {
            channel.dropNumbers();
            if (error instanceof LinkageError) stateful = true; // A class whose initialiser threw stays unusable.
            return failure(error);
        }
    }

    private boolean mayHaveLeftovers() {
        return stateful || !properties.equals(System.getProperties()) || filesIn(folder).length > 0;
    }

    private static File[] filesIn(File folder) {
        File[] files = folder.listFiles();
        return files == null ? new File[0] : files;
    }

    private static void empty(File folder) {
        for (File file : filesIn(folder)) {
            if (file.delete() || java.nio.file.Files.isSymbolicLink(file.toPath())) continue;
            empty(file);
            file.delete();
        }
    }

    private void restoreSettings() {
        if (System.out != out) System.setOut(out);
        if (System.err != err) System.setErr(err);
        if (Locale.getDefault() != locale) Locale.setDefault(locale);
    }

    private Object call(Object[] input) throws ReflectiveOperationException {
        return method.invoke(constructor == null ? null : constructor.newInstance(), input);
    }

    /** Loads the submission anew, so that its static fields are as in a new process. */
    private void load() throws Reply, ClassNotFoundException {
        boolean first = method == null;
        method = null;
        constructor = null;
        used = false;
        empty(folder);
        if (!properties.equals(System.getProperties())) System.setProperties((Properties) properties.clone());
        Loader loader = new Loader();
        for (String name : classes.keySet()) {
            if (first && hasState(loader.loadClass(name))) stateful = true;
        }
        Class<?> found = className.isEmpty() ? findFunction(loader) : findMethod(loader);
        if (method.getReturnType() != returns) throw new Reply("C signature");
        method.setAccessible(true);
        if (Modifier.isStatic(method.getModifiers())) return;
        try {
            constructor = found.getDeclaredConstructor();
        } catch (NoSuchMethodException missing) {
            throw new Reply("C constructor");
        }
        if (Modifier.isAbstract(found.getModifiers())) throw new Reply("C constructor");
        constructor.setAccessible(true);
    }

    private static boolean isCalled(String binaryName, String name) {
        return binaryName.equals(name) || binaryName.endsWith("." + name) || binaryName.endsWith("$" + name);
    }

    /** This and the next set `method`, and return its class. */
    private Class<?> findMethod(Loader loader) throws Reply, ClassNotFoundException {
        Class<?> found = null;
        for (String name : classes.keySet()) {
            boolean isShorter = found == null || name.length() < found.getName().length();
            if (isCalled(name, className) && isShorter) found = loader.loadClass(name);
        }
        if (found == null) throw new Reply("C class");
        List<Method> offered = new ArrayList<>(Arrays.asList(found.getMethods()));
        for (Class<?> owner = found; owner != null; owner = owner.getSuperclass()) {
            offered.addAll(Arrays.asList(owner.getDeclaredMethods()));
        }
        String cause = "method";
        for (Method other : offered) {
            if (!other.getName().equals(methodName)) continue;
            cause = "signature";
            if (!Arrays.equals(other.getParameterTypes(), types) || other.getReturnType() != returns) continue;
            method = other;
            return found;
        }
        throw new Reply("C " + cause);
    }

    private Class<?> findFunction(Loader loader) throws Reply, ClassNotFoundException {
        List<Method> all = new ArrayList<>(), inSolution = new ArrayList<>();
        String cause = "method";
        for (String name : classes.keySet()) {
            for (Method other : loader.loadClass(name).getDeclaredMethods()) {
                boolean hasBody = !Modifier.isAbstract(other.getModifiers()) && !other.isSynthetic();
                if (!hasBody || !other.getName().equals(methodName)) continue;
                cause = "signature";
                if (!Arrays.equals(other.getParameterTypes(), types)) continue;
                all.add(other);
                if (isCalled(name, "Solution")) inSolution.add(other);
            }
        }
        List<Method> best = inSolution.isEmpty() ? all : inSolution;
        if (best.size() != 1) throw new Reply("C " + (best.isEmpty() ? cause : "several"));
        method = best.get(0);
        return method.getDeclaringClass();
    }

    /** Classes whose static fields are all constants carry nothing from one case to the next. */
    private static boolean hasState(Class<?> type) {
        for (Field field : type.getDeclaredFields()) {
            boolean simple = field.getType().isPrimitive() || field.getType() == String.class;
            boolean constant = simple && Modifier.isFinal(field.getModifiers());
            if (Modifier.isStatic(field.getModifiers()) && !constant) return true;
        }
        return false;
    }

    private static String failure(Throwable error) {
        while ((error instanceof InvocationTargetException || error instanceof ExceptionInInitializerError)
                && error.getCause() != null) error = error.getCause();
        if (error instanceof OutOfMemoryError) return "M";
        StringJoiner lines = new StringJoiner(",").setEmptyValue("0");
        int count = 0;
        for (StackTraceElement frame : error.getStackTrace()) {
            boolean own = LOADER.equals(frame.getClassLoaderName()) && frame.getLineNumber() > 0;
            if (own && count++ < 8) lines.add(placeOf(frame));
        }
        String text = error.getClass().getSimpleName();
        if (error.getMessage() != null) text += ": " + error.getMessage();
        String kind = error instanceof StackOverflowError ? "S" : "E";
        return kind + " " + lines + " " + text.substring(0, Math.min(400, text.length()));
    }

    private static String placeOf(StackTraceElement frame) {
        return frame.getFileName() + ":" + frame.getLineNumber();
    }

    private Object[] takeArguments() throws IOException {
        Object[] arguments = new Object[types.length];
        for (int i = 0; i < types.length; i++) arguments[i] = take(types[i]);
        return arguments;
    }

    private Object take(Class<?> type) throws IOException {
        if (type == int[].class) return channel.takeInts();
        long number = channel.take();
        if (type == int.class) return (int) number;
        if (type == long.class) return number;
        if (type == double.class) return Double.longBitsToDouble(number);
        if (type == char.class) return (char) number;
        if (type == boolean.class) return number != 0;
        if (type == String.class) {
            byte[] bytes = new byte[(int) number];
            for (int i = 0; i < bytes.length; i++) bytes[i] = (byte) channel.take();
            return new String(bytes, StandardCharsets.UTF_8);
        }
        Object array = Array.newInstance(type.getComponentType(), (int) number);
        for (int i = 0; i < number; i++) Array.set(array, i, take(type.getComponentType()));
        return array;
    }

    private void put(Object value) throws Reply {
        if (value == null) throw new Reply("? null");
        if (value instanceof String) {
            // getBytes would turn half a surrogate pair into "?", which could be the right answer.
            boolean wellFormed = StandardCharsets.UTF_8.newEncoder().canEncode((String) value);
            if (!wellFormed) throw new Reply("? text with half a surrogate pair");
            putArray(((String) value).getBytes(StandardCharsets.UTF_8));
        } else if (value.getClass().isArray()) putArray(value);
        else if (value instanceof Double) channel.put(Double.doubleToLongBits((Double) value));
        else if (value instanceof Character) channel.put((Character) value);
        else if (value instanceof Boolean) channel.put((Boolean) value ? 1 : 0);
        else if (value instanceof Byte) channel.put((Byte) value & 255);
        else channel.put(((Number) value).longValue());
    }

    private void putArray(Object array) throws Reply {
        int length = Array.getLength(array);
        if (length > MAX_ITEMS) throw new Reply("H a value of length " + length);
        channel.put(length);
        if (array instanceof int[]) {
            for (int item : (int[]) array) channel.put(item);
            return;
        }
        for (int i = 0; i < length; i++) {
            Object item = Array.get(array, i);
            if (item == null) throw new Reply("? an array with null at index " + i);
            put(item);
        }
    }

    private static Class<?> typeOf(String name) {
        if (name.endsWith("[]")) return Array.newInstance(typeOf(name.substring(0, name.length() - 2)), 0).getClass();
        for (Class<?> type : new Class<?>[] {int.class, long.class, double.class, char.class, boolean.class}) {
            if (type.getName().equals(name)) return type;
        }
        return String.class;
    }

    private void readClasses(File folder, String prefix) throws IOException {
        for (File file : folder.listFiles()) {
            String name = prefix + file.getName();
            if (file.isDirectory()) readClasses(file, name + ".");
            else if (name.endsWith(".class")) {
                try (InputStream stream = new FileInputStream(file)) {
                    classes.put(name.substring(0, name.length() - 6), stream.readAllBytes());
                }
            }
        }
    }
}

package dicejudge;

import java.io.*;
import java.lang.management.*;
import java.lang.reflect.*;
import java.nio.charset.StandardCharsets;
import java.util.*;

/** Calls a Java submission inside the sandbox. docs/architecture.md describes the protocol. */
public final class Driver implements Runnable {
    private static final List<String> NAMES = wordsOf("DICE_JUDGE_NAMES"), RAISES = wordsOf("DICE_JUDGE_RAISES");
    private static final List<String> CHANGES = wordsOf("DICE_JUDGE_CHANGES");
    private static final String LOADER = "submission";
    // The CPU clock takes a tenth of a second to load, and the judge needs it only for batches up to this size.
    private static final int FEW_CALLS = 12;

    private final Map<String, byte[]> classes = new TreeMap<>();
    private final String className; // This is empty if any class will do.
    private final Shape[] types;
    private final Shape returns;
    private final Properties properties = (Properties) System.getProperties().clone();
    private final File folder = new File("").getAbsoluteFile();
    private final Locale locale = Locale.getDefault();
    private final PrintStream out = System.out, err = System.err;

    private Constructor<?> constructor;
    private Method method;
    private Type[] declared;
    private boolean stateful, used;
    private boolean mayTakeCheckpoint = true;
    private Checkpoint checkpoint;
    private Channel channel;

    /** A reply that is not a value. */
    private static final class Reply extends Exception {
        Reply(String text) {
            super(text, null, false, false);
        }
    }

    /** A call ended in an exception that the problem declares. There is a bit for each that it counts as. */
    private static final class Raised {
        int bits;
        Throwable error;
    }

    /** The CPU time of this thread since the clock was made. The JVM has no fine clock for the whole process. */
    private static final class CpuClock {
        private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
        private final long threadsBefore = THREADS.getTotalStartedThreadCount();
        private final long start = THREADS.getCurrentThreadCpuTime();

        long nanoseconds(long elapsed) {
            long used = THREADS.getCurrentThreadCpuTime() - start;
            return THREADS.getTotalStartedThreadCount() == threadsBefore ? used : elapsed;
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
        returns = new Shape(args[4]);
        types = new Shape[args.length - 5];
        for (int i = 0; i < types.length; i++) types[i] = new Shape(args[5 + i]);
    }

    private static List<String> wordsOf(String variable) {
        String text = System.getenv(variable);
        return text.isEmpty() ? List.of() : List.of(text.split(" "));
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
            if ((op == 'R' || op == 'F') && used) reset(op == 'F');
            Object[][] inputs = new Object[op == 'B' ? (int) channel.take() : 1][];
            for (int i = 0; i < inputs.length; i++) inputs[i] = takeArguments();
            restoreSettings();
            used = true;
            Object[] results = new Object[inputs.length];
            CpuClock cpu = op == 'B' && inputs.length <= FEW_CALLS ? new CpuClock() : null;
            long start = System.nanoTime();
            for (int i = 0; i < inputs.length; i++) results[i] = call(inputs[i]);
            long elapsed = System.nanoTime() - start;
            String head = op == 'B' ? "T " + elapsed + " " + (cpu == null ? elapsed : cpu.nanoseconds(elapsed)) : "=";
            for (int i = 0; i < inputs.length; i++) putAnswer(results[i], inputs[i]);
            return head;
        } catch (Reply | Shape.Misfit reply) {
            channel.dropNumbers();
            return reply.getMessage();
        } catch (Throwable error) {
            channel.dropNumbers();
            if (error instanceof LinkageError) { // A class whose initialiser threw stays unusable.
                stateful = true;
                checkpoint = null;
            }
            return failure(error);
        }
    }

    private void reset(boolean strictly) throws Reply, ReflectiveOperationException {
        boolean hasChangedMore = !properties.equals(System.getProperties()) || filesIn(folder).length > 0;
        if (checkpoint != null && !strictly && !hasChangedMore) {
            checkpoint.restore();
        } else if (stateful || hasChangedMore) {
            load();
            if (mayTakeCheckpoint && !strictly) takeCheckpoint();
        }
    }

    /** A class is initialised when it is first used. This does so early only where that can make no difference. */
    private void takeCheckpoint() throws Reply, ClassNotFoundException {
        mayTakeCheckpoint = false;
        Class<?> main = constructor == null ? method.getDeclaringClass() : constructor.getDeclaringClass();
        List<Class<?>> types = new ArrayList<>(List.of(main));
        for (String name : classes.keySet()) {
            Class<?> type = main.getClassLoader().loadClass(name);
            boolean hasInitialiser = new String(classes.get(name), StandardCharsets.ISO_8859_1).contains("<clinit>");
            if (hasInitialiser && type != main && !type.isEnum() && !type.isSynthetic()) return;
            if (type != main) types.add(type);
        }
        restoreSettings();
        try {
            checkpoint = Checkpoint.of(types);
        } catch (LinkageError error) {
            load(); // The call meets this error itself, if it needs that class.
        }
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
        Object instance = constructor == null ? null : constructor.newInstance();
        try {
            return method.invoke(instance, input);
        } catch (InvocationTargetException thrown) {
            Raised raised = new Raised();
            raised.error = thrown.getCause();
            for (Class<?> kind = raised.error.getClass(); kind != null; kind = kind.getSuperclass()) {
                for (int i = 0; i < RAISES.size(); i++) {
                    if (List.of(RAISES.get(i).split(",")).contains(kind.getSimpleName())) raised.bits |= 1 << i;
                }
            }
            if (raised.bits == 0 || raised.error instanceof VirtualMachineError) throw thrown;
            return raised;
        }
    }

    /** Loads the submission anew, so that its static fields are as in a new process. */
    private void load() throws Reply, ClassNotFoundException {
        boolean first = method == null;
        method = null;
        constructor = null;
        checkpoint = null;
        used = false;
        empty(folder);
        if (!properties.equals(System.getProperties())) System.setProperties((Properties) properties.clone());
        Loader loader = new Loader();
        for (String name : classes.keySet()) {
            if (first && hasState(loader.loadClass(name))) stateful = true;
        }
        Class<?> found = className.isEmpty() ? findFunction(loader) : findMethod(loader);
        declared = method.getGenericParameterTypes();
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
        method = best(offered).get(0);
        return found;
    }

    private Class<?> findFunction(Loader loader) throws Reply, ClassNotFoundException {
        List<Method> all = new ArrayList<>(), inSolution = new ArrayList<>();
        for (String name : classes.keySet()) {
            for (Method other : loader.loadClass(name).getDeclaredMethods()) {
                if (Modifier.isAbstract(other.getModifiers()) || other.isSynthetic()) continue;
                all.add(other);
                if (isCalled(name, "Solution") && isNamed(other) && departuresOf(other) >= 0) inSolution.add(other);
            }
        }
        List<Method> best = best(inSolution.isEmpty() ? all : inSolution);
        method = best.get(0);
        for (Method other : best) {
            if (other.getDeclaringClass() != method.getDeclaringClass()) throw new Reply("C several");
        }
        return method.getDeclaringClass();
    }

    /** Those that suit the problem, and are nearest to its own name and types. An overload may be a helper. */
    private List<Method> best(List<Method> offered) throws Reply {
        TreeMap<Integer, List<Method>> byDistance = new TreeMap<>();
        String cause = "method";
        for (Method other : offered) {
            if (!isNamed(other)) continue;
            cause = "signature";
            if (departuresOf(other) < 0) continue;
            int distance = NAMES.size() * departuresOf(other) + NAMES.indexOf(other.getName());
            byDistance.putIfAbsent(distance, new ArrayList<>());
            byDistance.get(distance).add(other);
        }
        if (byDistance.isEmpty()) throw new Reply("C " + cause);
        return byDistance.firstEntry().getValue();
    }

    private static boolean isNamed(Method other) {
        return NAMES.contains(other.getName());
    }

    /** How many of its types are not the plainest for their values, or -1 if one does not suit at all. */
    private int departuresOf(Method other) {
        Type[] parameters = other.getGenericParameterTypes();
        if (parameters.length != types.length || !returns.suits(other.getGenericReturnType(), true)) return -1;
        int count = returns.isPlainest(other.getReturnType()) ? 0 : 1;
        for (int i = 0; i < types.length; i++) {
            if (!types[i].suits(parameters[i], false)) return -1;
            if (!types[i].isPlainest(other.getParameterTypes()[i])) count++;
        }
        return count;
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

    private Object[] takeArguments() throws IOException, ReflectiveOperationException {
        Object[] arguments = new Object[types.length];
        for (int i = 0; i < types.length; i++) arguments[i] = types[i].take(declared[i], channel);
        return arguments;
    }

    private void putAnswer(Object result, Object[] input) throws Shape.Misfit, IllegalAccessException {
        if (!RAISES.isEmpty()) channel.put(result instanceof Raised ? ((Raised) result).bits : 0);
        if (result instanceof Raised) {
            byte[] error = failure(((Raised) result).error).substring("E ".length()).getBytes(StandardCharsets.UTF_8);
            channel.put(error.length);
            for (byte item : error) channel.put(item & 255);
            return;
        }
        returns.put(result, channel);
        for (String place : CHANGES) {
            int index = Integer.parseInt(place);
            try {
                types[index].put(input[index], channel);
            } catch (Shape.Misfit misfit) {
                throw new Shape.Misfit(misfit.getMessage().replaceFirst("^\\? ", "? #" + place + " "));
            }
        }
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

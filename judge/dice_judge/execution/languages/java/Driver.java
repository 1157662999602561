package dicejudge;

import java.io.*;
import java.lang.management.*;
import java.lang.reflect.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.*;

/** Calls a Java submission inside the sandbox. docs/architecture.md describes the protocol. */
public final class Driver implements Runnable {
    private static final String SUPPLIED = System.getenv("DICE_JUDGE_SUPPLIED"); // Each file there gets a link.
    private static final String LOADER = "submission";
    // The CPU clock takes a tenth of a second to load, and the judge needs it only for batches up to this size.
    private static final int FEW_CALLS = 12;

    private final Map<String, byte[]> classes = new TreeMap<>();
    private final String className; // This is empty if any class will do.
    private final Callee callee; // There is either this or the next.
    private final Story story;
    private final File[] supplied;
    private final Properties properties = (Properties) System.getProperties().clone();
    private final File folder = new File("").getAbsoluteFile();
    private final Locale locale = Locale.getDefault();
    private final PrintStream out, err = System.err;

    private Constructor<?> constructor;
    private Class<?> main;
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
        String members = System.getenv("DICE_JUDGE_MEMBERS");
        story = members.isEmpty() ? null : new Story(members);
        List<String> terms = new ArrayList<>();
        for (String name : List.of("NAMES", "RAISES", "CHANGES", "PRINTS")) terms.add(System.getenv("DICE_JUDGE_" + name));
        terms.addAll(Arrays.asList(args).subList(4, args.length));
        callee = story == null ? new Callee(terms) : null;
        boolean prints = story == null ? callee.prints : story.prints();
        out = prints ? new PrintStream(Callee.TAP, true, StandardCharsets.UTF_8) : System.out;
        supplied = SUPPLIED.isEmpty() ? new File[0] : filesIn(new File(SUPPLIED));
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
            for (int i = 0; story == null && i < inputs.length; i++) inputs[i] = callee.takeArguments(declared, channel);
            restoreSettings();
            used = true;
            Object[] results = new Object[inputs.length];
            CpuClock cpu = op == 'B' && inputs.length <= FEW_CALLS ? new CpuClock() : null;
            long start = System.nanoTime();
            for (int i = 0; i < inputs.length; i++) results[i] = call(inputs[i]);
            long elapsed = System.nanoTime() - start;
            String head = op == 'B' ? "T " + elapsed + " " + (cpu == null ? elapsed : cpu.nanoseconds(elapsed)) : "=";
            for (int i = 0; story == null && i < inputs.length; i++) callee.putAnswer(results[i], inputs[i], channel);
            return head;
        } catch (Reply | Shape.Misfit reply) {
            channel.dropNumbers(0);
            return reply.getMessage();
        } catch (Throwable error) {
            channel.dropNumbers(0);
            if (error instanceof LinkageError) { // A class whose initialiser threw stays unusable.
                stateful = true;
                checkpoint = null;
            }
            return failure(error);
        }
    }

    private void reset(boolean strictly) throws Reply, ReflectiveOperationException, IOException {
        boolean hasChangedMore = !properties.equals(System.getProperties()) || filesIn(folder).length > supplied.length;
        if (checkpoint != null && !strictly && !hasChangedMore) {
            checkpoint.restore();
        } else if (stateful || hasChangedMore) {
            load();
            if (mayTakeCheckpoint && !strictly) takeCheckpoint();
        }
    }

    /** A class is initialised when it is first used. This does so early only where that can make no difference. */
    private void takeCheckpoint() throws Reply, ClassNotFoundException, IOException {
        mayTakeCheckpoint = false;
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
            if (file.delete() || Files.isSymbolicLink(file.toPath())) continue;
            empty(file);
            file.delete();
        }
    }

    private void restoreSettings() {
        if (System.out != out) System.setOut(out);
        if (System.err != err) System.setErr(err);
        if (Locale.getDefault() != locale) Locale.setDefault(locale);
    }

    /** A story reads its steps as it goes, and puts their answers. */
    private Object call(Object[] input) throws ReflectiveOperationException, IOException, Shape.Misfit {
        if (story != null) {
            story.play(channel);
            return null;
        }
        Object instance = constructor == null ? null : constructor.newInstance();
        try {
            callee.start();
            return callee.returned(method.invoke(instance, input));
        } catch (InvocationTargetException thrown) {
            return callee.threw(thrown);
        }
    }

    /** Loads the submission anew, so that its static fields are as in a new process. */
    private void load() throws Reply, ClassNotFoundException, IOException {
        boolean first = main == null;
        method = null;
        constructor = null;
        checkpoint = null;
        used = false;
        empty(folder);
        for (File file : supplied) Files.createSymbolicLink(new File(folder, file.getName()).toPath(), file.toPath());
        if (!properties.equals(System.getProperties())) System.setProperties((Properties) properties.clone());
        Loader loader = new Loader();
        for (String name : classes.keySet()) {
            if (first && hasState(loader.loadClass(name))) stateful = true;
        }
        if (story != null) {
            story.use(main = findClass(loader));
            return;
        }
        method = className.isEmpty() ? findFunction(loader) : best(Callee.methodsOf(main = findClass(loader))).get(0);
        if (className.isEmpty() || Modifier.isStatic(method.getModifiers())) main = method.getDeclaringClass();
        declared = method.getGenericParameterTypes();
        method.setAccessible(true);
        if (Modifier.isStatic(method.getModifiers())) return;
        try {
            constructor = main.getDeclaredConstructor();
        } catch (NoSuchMethodException missing) {
            throw new Reply("C constructor");
        }
        if (Modifier.isAbstract(main.getModifiers())) throw new Reply("C constructor");
        constructor.setAccessible(true);
    }

    private static boolean isCalled(String binaryName, String name) {
        return binaryName.equals(name) || binaryName.endsWith("." + name) || binaryName.endsWith("$" + name);
    }

    private Class<?> findClass(Loader loader) throws Reply, ClassNotFoundException {
        Class<?> found = null;
        for (String name : classes.keySet()) {
            boolean isShorter = found == null || name.length() < found.getName().length();
            if (isCalled(name, className) && isShorter) found = loader.loadClass(name);
        }
        if (found == null) throw new Reply("C class");
        return found;
    }

    private Method findFunction(Loader loader) throws Reply, ClassNotFoundException {
        List<Method> all = new ArrayList<>(), inSolution = new ArrayList<>();
        for (String name : classes.keySet()) {
            for (Method other : loader.loadClass(name).getDeclaredMethods()) {
                if (Modifier.isAbstract(other.getModifiers()) || other.isSynthetic()) continue;
                all.add(other);
                if (isCalled(name, "Solution") && callee.suits(other)) inSolution.add(other);
            }
        }
        List<Method> best = best(inSolution.isEmpty() ? all : inSolution);
        for (Method other : best) {
            if (other.getDeclaringClass() != best.get(0).getDeclaringClass()) throw new Reply("C several");
        }
        return best.get(0);
    }

    private List<Method> best(List<Method> offered) throws Reply {
        List<Method> best = callee.best(offered);
        if (!best.isEmpty()) return best;
        for (Method other : offered) if (callee.names.contains(other.getName())) throw new Reply("C signature");
        throw new Reply("C method");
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

    static String failure(Throwable error) {
        while ((error instanceof InvocationTargetException || error instanceof ExceptionInInitializerError)
                && error.getCause() != null) error = error.getCause();
        if (error instanceof OutOfMemoryError) return "M";
        if (error instanceof Callee.Flood) return error.getMessage();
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

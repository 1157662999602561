package dicejudge;

import java.io.IOException;
import java.lang.reflect.*;
import java.nio.charset.StandardCharsets;
import java.util.*;

/** Plays the calls of a story on a class with state. problem/signatures/objects.py describes both sides. */
final class Story {
    static final List<Object> VARIABLES = new ArrayList<>();
    private static final int END = -1, STOPPED = -2;

    private final List<Member> members = new ArrayList<>();
    private Class<?> owner;

    private static final class Member {
        String title, role, declaration;
        boolean makes;
        Callee callee;
        AccessibleObject found; // It is sought when it is first called, so that only those cases need it.
    }

    /** Each line has a member's name in Python, its role, whether it makes an object, its declaration, and its terms. */
    Story(String lines) {
        for (String line : lines.split("\n")) {
            List<String> terms = List.of(line.split("\t", -1));
            Member member = new Member();
            member.title = terms.get(0);
            member.role = terms.get(1);
            member.makes = !terms.get(2).isEmpty();
            member.declaration = terms.get(3);
            member.callee = new Callee(terms.subList(4, terms.size()));
            boolean isConverted = member.title.matches("__(iter|reversed|lt|le|gt|ge)__");
            member.callee.takesAnyResult = isConverted || member.callee.returns.isNothing();
            members.add(member);
        }
    }

    boolean prints() {
        for (Member member : members) if (member.callee.prints) return true;
        return false;
    }

    void use(Class<?> loaded) {
        owner = loaded;
        for (Member member : members) member.found = null;
    }

    /** An error ends the story, since an earlier call may have been wrong already. */
    void play(Channel channel) throws IOException, ReflectiveOperationException, Shape.Misfit {
        VARIABLES.clear();
        for (long left = channel.take(); left > 0; left--) {
            int position = channel.position();
            String stop;
            try {
                if (step(channel)) continue;
                break;
            } catch (Shape.Misfit misfit) {
                if (misfit.getMessage().startsWith("H")) throw misfit;
                stop = misfit.getMessage();
            } catch (InvocationTargetException | NoSuchMethodException | InstantiationException error) {
                if (error.getCause() instanceof Error && !(error.getCause() instanceof AssertionError)) throw error;
                stop = Driver.failure(error);
            }
            channel.dropNumbers(position);
            channel.put(STOPPED);
            channel.putBytes(stop.getBytes(StandardCharsets.UTF_8));
            return;
        }
        channel.put(END);
    }

    /** False means that an object could not be made. */
    private boolean step(Channel channel) throws IOException, ReflectiveOperationException, Shape.Misfit {
        int index = (int) channel.take();
        Member member = members.get(index);
        Callee callee = member.callee;
        boolean hasReceiver = !member.role.equals("constructor") && !member.role.equals("static");
        Object receiver = hasReceiver ? VARIABLES.get((int) channel.take()) : null;
        if (member.found == null) member.found = find(member);
        Object[] input = callee.takeArguments(declaredBy(member.found), channel);
        if (member.makes) channel.take();
        Object outcome;
        try {
            callee.start();
            Object result = converted(member, call(member.found, receiver, input));
            outcome = callee.returned(result);
            if (member.makes && !owner.isInstance(result)) throw new Shape.Misfit("? " + result);
            if (member.makes) VARIABLES.add(result);
        } catch (InvocationTargetException thrown) {
            outcome = callee.threw(thrown);
        }
        channel.put(index);
        callee.putAnswer(outcome, input, channel);
        return !(member.makes && outcome instanceof Callee.Raised);
    }

    private AccessibleObject find(Member member) throws NoSuchMethodException {
        List<Executable> offered = new ArrayList<>();
        if (member.role.equals("constructor")) offered.addAll(Arrays.asList(owner.getDeclaredConstructors()));
        for (Method method : member.role.equals("constructor") ? List.<Method>of() : Callee.methodsOf(owner)) {
            boolean isStatic = Modifier.isStatic(method.getModifiers());
            if (!method.isBridge() && (isStatic || !member.role.equals("static"))) offered.add(method);
        }
        List<AccessibleObject> found = new ArrayList<>(member.callee.best(offered));
        Field field = Own.fieldCalled(owner, member.title);
        if (field != null && member.role.equals("read")) found.add(field);
        if (field != null && member.role.equals("write") && member.callee.types[0].suits(field.getGenericType(), false)) {
            found.add(field);
        }
        if (found.isEmpty()) throw lacking(member, offered);
        found.get(0).trySetAccessible();
        return found.get(0);
    }

    private NoSuchMethodException lacking(Member member, List<Executable> offered) {
        String sentence = owner.getSimpleName() + " lacks `" + member.declaration + "`";
        for (Executable other : offered) {
            String name = other.getName();
            boolean isNamesake = member.callee.names.stream().anyMatch(name::equalsIgnoreCase);
            if (!(isNamesake || other instanceof Constructor)) continue;
            String declaration = other.toGenericString().replaceAll("(\\w+[.$])+", "");
            return new NoSuchMethodException(sentence + ". It has `" + declaration + "`");
        }
        return new NoSuchMethodException(sentence);
    }

    private static Type[] declaredBy(AccessibleObject found) {
        if (found instanceof Field) return new Type[] {((Field) found).getGenericType()};
        return ((Executable) found).getGenericParameterTypes();
    }

    private static Object call(AccessibleObject found, Object receiver, Object[] input)
            throws ReflectiveOperationException {
        if (found instanceof Constructor) return ((Constructor<?>) found).newInstance(input);
        if (found instanceof Method) return ((Method) found).invoke(receiver, input);
        if (input.length > 0) ((Field) found).set(receiver, input[0]);
        return ((Field) found).get(receiver);
    }

    /** What Python's operator would give. */
    private static Object converted(Member member, Object result) throws InvocationTargetException {
        if (result instanceof Iterator && member.callee.takesAnyResult && !member.callee.returns.isNothing()) {
            List<Object> items = new ArrayList<>();
            Iterator<?> iterator = (Iterator<?>) result;
            try {
                while (items.size() <= Shape.MAX_ITEMS && iterator.hasNext()) items.add(iterator.next());
            } catch (RuntimeException error) {
                throw new InvocationTargetException(error);
            }
            return items;
        }
        if (result instanceof Boolean && member.title.equals("__ne__")) return !(Boolean) result;
        if (!(result instanceof Integer)) return result;
        int order = (Integer) result;
        switch (member.title) {
            case "__lt__": return order < 0;
            case "__le__": return order <= 0;
            case "__gt__": return order > 0;
            case "__ge__": return order >= 0;
            default: return result;
        }
    }
}

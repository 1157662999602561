package dicejudge;

import java.lang.reflect.*;
import java.util.*;

/** The values of some classes' static fields, and of all that those reach. To put them back is quicker than to load. */
final class Checkpoint {
    private static final int MOST_OBJECTS = 5_000, MOST_ELEMENTS = 2_000_000;
    private static final Set<String> IMMUTABLE = Set.of(
            "java.lang.String", "java.lang.Boolean", "java.lang.Character", "java.lang.Byte", "java.lang.Short",
            "java.lang.Integer", "java.lang.Long", "java.lang.Float", "java.lang.Double", "java.lang.Class",
            "java.math.BigInteger", "java.math.BigDecimal", "java.util.regex.Pattern");
    private static final Set<String> STATELESS = Set.of("java.lang.Object", "java.lang.Enum", "java.lang.Record");

    private final ClassLoader loader;
    private final List<Saved> saved = new ArrayList<>();
    private final List<Object> reached = new ArrayList<>();
    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private long elements;

    /** The value of a field or, where that is null, a copy of an array. */
    private static final class Saved {
        final Object owner, value;
        final Field field;

        Saved(Object owner, Field field, Object value) {
            this.owner = owner;
            this.field = field;
            this.value = value;
        }
    }

    private Checkpoint(ClassLoader loader) {
        this.loader = loader;
    }

    /** This initialises the classes. It gives null if they reach too much, or more than collections and themselves. */
    static Checkpoint of(List<Class<?>> types) throws ClassNotFoundException {
        Checkpoint checkpoint = new Checkpoint(types.get(0).getClassLoader());
        for (Class<?> type : types) Class.forName(type.getName(), true, checkpoint.loader);
        try {
            for (Class<?> type : types) checkpoint.saveFields(type, null);
            for (int i = 0; i < checkpoint.reached.size(); i++) checkpoint.save(checkpoint.reached.get(i));
            return checkpoint;
        } catch (IllegalAccessException | RuntimeException | OutOfMemoryError impossible) {
            return null;
        }
    }

    void restore() throws IllegalAccessException {
        for (Saved one : saved) {
            if (one.field != null) one.field.set(one.owner, one.value);
            else System.arraycopy(one.value, 0, one.owner, 0, Array.getLength(one.owner));
        }
    }

    private void save(Object object) throws IllegalAccessException {
        Class<?> type = object.getClass();
        if (type.isArray()) {
            saveArray(object);
            return;
        }
        for (; !STATELESS.contains(type.getName()); type = type.getSuperclass()) {
            require(type.getClassLoader() == loader || type.getPackageName().equals("java.util"));
            saveFields(type, object);
        }
    }

    /** With no owner, the static ones. */
    private void saveFields(Class<?> type, Object owner) throws IllegalAccessException {
        for (Field field : type.getDeclaredFields()) {
            if (Modifier.isStatic(field.getModifiers()) != (owner == null)) continue;
            field.setAccessible(true);
            Object value = field.get(owner);
            if (!Modifier.isFinal(field.getModifiers())) saved.add(new Saved(owner, field, value));
            reach(value);
        }
    }

    private void saveArray(Object array) throws IllegalAccessException {
        int length = Array.getLength(array);
        elements += length;
        require(elements <= MOST_ELEMENTS);
        Object copy = Array.newInstance(array.getClass().getComponentType(), length);
        System.arraycopy(array, 0, copy, 0, length);
        saved.add(new Saved(array, null, copy));
        if (array instanceof Object[]) {
            for (Object item : (Object[]) array) reach(item);
        }
    }

    private void reach(Object object) throws IllegalAccessException {
        if (object == null || IMMUTABLE.contains(object.getClass().getName()) || !seen.add(object)) return;
        reached.add(object);
        require(reached.size() <= MOST_OBJECTS);
    }

    private static void require(boolean condition) throws IllegalAccessException {
        if (!condition) throw new IllegalAccessException();
    }
}

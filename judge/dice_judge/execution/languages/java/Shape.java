package dicejudge;

import java.io.IOException;
import java.lang.reflect.*;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.*;

/** One of the problem's types. It reads and writes its values as whichever of Java's types the method declares. */
final class Shape {
    static final int MAX_ITEMS = Integer.parseInt(System.getenv("DICE_JUDGE_MAX_ITEMS"));
    private static final List<String> SCALARS =
            List.of("int", "long", "double", "char", "boolean", "String", "None", "bigint");
    private static final Class<?>[] PLAIN = {
        int.class, long.class, double.class, char.class, boolean.class, String.class, void.class, BigInteger.class
    };
    private static final Class<?>[] BOXED = {
        Integer.class, Long.class, Double.class, Character.class, Boolean.class, String.class, Void.class,
        BigInteger.class
    };
    private static final int MOST_BITS = 400_000; // No answer has a number that is so long.
    private static final String SHOWN = "? the "; // A reply that shows a whole value starts so.

    private enum Kind { SCALAR, ARRAY, SET, DICT, TUPLE, OPTIONAL, UNION, VARIABLE }

    private final Kind kind;
    private final Class<?> plain, boxed;
    private final Shape[] parts;
    private final Own own; // This serves a record and linked nodes, and a tuple for which there is a class.
    private final boolean isAlwaysOwn;
    private final List<String> constants;

    /** A value is not of its type. The message is the reply. */
    static final class Misfit extends Exception {
        Misfit(String reply) {
            super(reply, null, false, false);
        }
    }

    Shape(String name) {
        this(Arrays.asList(name.split(" ")).iterator());
    }

    private Shape(Iterator<String> words) {
        String word = words.next();
        String form = List.of("record", "nodes", "named").contains(word) ? word : "";
        List<String> fields = List.of(), links = List.of();
        if (!form.isEmpty()) {
            words.next(); // The submission's class may have any name.
            fields = List.of(words.next().split(","));
            if (form.equals("nodes")) links = List.of(words.next().split(","));
            word = words.next();
        }
        constants = form.equals("named") ? fields : null;
        isAlwaysOwn = !form.isEmpty() && constants == null;
        int scalar = SCALARS.indexOf(word);
        plain = scalar < 0 ? null : PLAIN[scalar];
        boxed = scalar < 0 ? null : BOXED[scalar];
        if (scalar >= 0) kind = Kind.SCALAR;
        else if (word.endsWith("set")) kind = Kind.SET;
        else if (word.equals("list") || word.equals("row")) kind = Kind.ARRAY;
        else kind = Kind.valueOf(word.toUpperCase(Locale.ROOT));
        int count = kind == Kind.SCALAR || kind == Kind.VARIABLE ? 0 : kind == Kind.DICT ? 2 : 1;
        parts = new Shape[kind == Kind.TUPLE || kind == Kind.UNION ? Integer.parseInt(words.next()) : count];
        for (int i = 0; i < parts.length; i++) parts[i] = new Shape(words);
        Shape[] contents = links.size() > 1 ? parts[0].parts : parts;
        if (!links.isEmpty() && fields.size() - links.size() > 1) contents = contents[0].parts;
        own = isAlwaysOwn || kind == Kind.TUPLE ? new Own(fields, links, contents) : null;
    }

    boolean isNothing() {
        return plain == void.class;
    }

    /** Whether a parameter, or else a result, may be declared so. `Object` and raw types promise nothing, and do. */
    boolean suits(Type type, boolean isResult) {
        Class<?> raw = rawOf(type);
        if (raw == Object.class && (isResult || !isAlwaysOwn)) return plain != void.class;
        if (isAlwaysOwn || (own != null && Own.isOwn(raw))) return own.suits(bounded(type), isResult);
        if (kind == Kind.VARIABLE || kind == Kind.UNION) return kind == Kind.VARIABLE && raw.getClassLoader() != null;
        if (constants != null && raw.isEnum()) return true;
        if (kind == Kind.SCALAR) {
            boolean isWider = plain == int.class && (raw == long.class || raw == Long.class);
            boolean takesFractions = plain == int.class && !isResult && isDouble(raw);
            return raw == plain || raw.isAssignableFrom(boxed) || isWider || takesFractions;
        }
        if (kind == Kind.OPTIONAL && raw != Optional.class) {
            return (isResult && raw == OptionalInt.class) || (!raw.isPrimitive() && parts[0].suits(type, isResult));
        }
        if (kind != Kind.OPTIONAL && !holds(raw, isResult)) return false;
        for (int i = 0; i < parts.length; i++) {
            if (!parts[i].suits(partOf(type, i), isResult)) return false;
        }
        return true;
    }

    /** Whether it is a primitive type or a String, or an array of one. */
    boolean isPlainest(Class<?> raw) {
        return kind == Kind.ARRAY ? raw.isArray() && parts[0].isPlainest(raw.getComponentType()) : raw == plain;
    }

    private boolean holds(Class<?> raw, boolean isResult) {
        if (kind == Kind.DICT) return isResult ? Map.class.isAssignableFrom(raw) : mapFor(raw) != null;
        if (kind != Kind.SET && raw.isArray()) return true;
        if (kind == Kind.TUPLE && raw.isAssignableFrom(AbstractMap.SimpleEntry.class)) return parts.length == 2;
        if (collectionFor(raw) != null) return true;
        boolean isCollection = Collection.class.isAssignableFrom(raw);
        return isResult && isCollection && Set.class.isAssignableFrom(raw) == (kind == Kind.SET);
    }

    Object take(Type type, Channel channel) throws IOException, ReflectiveOperationException {
        if (type == int[].class && kind == Kind.ARRAY) return channel.takeInts();
        Class<?> raw = rawOf(type);
        if (own != null && Own.isOwn(raw)) return own.take(bounded(type), channel);
        if (kind == Kind.SCALAR) return takeScalar(raw, channel);
        int count = kind == Kind.TUPLE ? parts.length : (int) channel.take();
        if (kind == Kind.VARIABLE) return Story.VARIABLES.get(count);
        if (kind == Kind.UNION) return parts[count].take(type, channel);
        if (kind == Kind.OPTIONAL) {
            Object value = count == 0 ? null : parts[0].take(raw == Optional.class ? partOf(type, 0) : type, channel);
            return raw == Optional.class ? Optional.ofNullable(value) : value;
        }
        if (kind == Kind.DICT) {
            Map<Object, Object> map = mapFor(raw);
            for (int i = 0; i < count; i++) {
                map.put(parts[0].take(partOf(type, 0), channel), parts[1].take(partOf(type, 1), channel));
            }
            return map;
        }
        Object[] items = new Object[count];
        for (int i = 0; i < count; i++) items[i] = partAt(i).take(partOf(type, kind == Kind.TUPLE ? i : 0), channel);
        return assembled(raw, items);
    }

    private Object takeScalar(Class<?> raw, Channel channel) throws IOException, NoSuchFieldException {
        if (plain == BigInteger.class) return new BigInteger(channel.takeBytes());
        if (plain == String.class) {
            String text = new String(channel.takeBytes(), StandardCharsets.UTF_8);
            return constants == null ? text : constant(raw, lastNameOf(text));
        }
        long number = channel.take();
        if (plain == long.class || raw == long.class || raw == Long.class) return number;
        if (plain == int.class && isDouble(raw)) return (double) number;
        if (plain == int.class) return (int) number;
        if (plain == double.class) return Double.longBitsToDouble(number);
        if (plain == char.class) return (char) number;
        return number != 0;
    }

    private static boolean isDouble(Class<?> raw) {
        return raw == double.class || raw == Double.class;
    }

    /** That of an enum, or else the name as a String. */
    private static Object constant(Class<?> raw, String name) throws NoSuchFieldException {
        if (!raw.isEnum()) return name;
        for (Object constant : raw.getEnumConstants()) if (((Enum<?>) constant).name().equals(name)) return constant;
        throw new NoSuchFieldException(raw.getSimpleName() + " lacks " + name);
    }

    private static String lastNameOf(String constant) {
        return constant.substring(constant.indexOf('.') + 1);
    }

    private Object assembled(Class<?> raw, Object[] items) throws ReflectiveOperationException {
        if (raw.isArray()) {
            Object array = Array.newInstance(raw.getComponentType(), items.length);
            for (int i = 0; i < items.length; i++) Array.set(array, i, items[i]);
            return array;
        }
        Collection<Object> collection = collectionFor(raw);
        if (collection == null) return new AbstractMap.SimpleEntry<>(items[0], items[1]);
        Collections.addAll(collection, items);
        return collection;
    }

    void put(Object value, Channel channel) throws Misfit, IllegalAccessException {
        if (plain == void.class) channel.put(0);
        else if (kind == Kind.OPTIONAL) putOptional(value, channel);
        else if (isAlwaysOwn || (own != null && value != null && Own.isOwn(value.getClass()))) own.put(value, channel);
        else if (value == null) throw new Misfit("? null");
        else if (kind == Kind.UNION) putUnion(value, channel);
        else if (constants != null) putConstant(value, channel);
        else if (kind == Kind.SCALAR) putScalar(value, channel);
        else if (kind == Kind.ARRAY && value instanceof int[] && parts[0].plain == int.class) {
            putLength(((int[]) value).length, channel);
            for (int item : (int[]) value) channel.put(item);
        } else putItems(itemsOf(value), value, channel);
    }

    private void putOptional(Object value, Channel channel) throws Misfit, IllegalAccessException {
        if (value instanceof Optional) value = ((Optional<?>) value).orElse(null);
        if (value instanceof OptionalInt) value = ((OptionalInt) value).stream().boxed().findAny().orElse(null);
        channel.put(value == null ? 0 : 1);
        if (value != null) parts[0].put(value, channel);
    }

    private void putUnion(Object value, Channel channel) throws Misfit, IllegalAccessException {
        int position = channel.position();
        for (int i = 0; i < parts.length; i++) {
            try {
                channel.put(i);
                parts[i].put(value, channel);
                return;
            } catch (Misfit misfit) {
                if (misfit.getMessage().startsWith("H")) throw misfit;
                channel.dropNumbers(position);
            }
        }
        throw misfit(value);
    }

    private void putConstant(Object value, Channel channel) throws Misfit {
        Object name = value instanceof Enum ? ((Enum<?>) value).name() : value;
        for (String constant : constants) {
            if (!lastNameOf(constant).equals(name)) continue;
            putScalar(constant, channel);
            return;
        }
        throw misfit(value);
    }

    private void putScalar(Object value, Channel channel) throws Misfit {
        boolean isWhole = value instanceof Integer || value instanceof Long;
        if (plain == double.class && (isWhole || value instanceof Double)) {
            channel.put(Double.doubleToLongBits(((Number) value).doubleValue()));
        } else if (isWhole && (plain == int.class || plain == long.class)) channel.put(((Number) value).longValue());
        else if (isWhole && plain == BigInteger.class) putScalar(new BigInteger(value.toString()), channel);
        else if (!boxed.isInstance(value)) throw misfit(value);
        else if (value instanceof BigInteger) {
            if (((BigInteger) value).bitLength() > MOST_BITS) throw new Misfit("H a number of very many digits");
            channel.putBytes(((BigInteger) value).toByteArray());
        }
        else if (value instanceof Character) channel.put((Character) value);
        else if (value instanceof Boolean) channel.put((Boolean) value ? 1 : 0);
        else {
            // getBytes would turn half a surrogate pair into "?", which could be the right answer.
            boolean wellFormed = StandardCharsets.UTF_8.newEncoder().canEncode((String) value);
            if (!wellFormed) throw new Misfit("? text with half a surrogate pair");
            byte[] bytes = ((String) value).getBytes(StandardCharsets.UTF_8);
            checkLength(bytes.length);
            channel.putBytes(bytes);
        }
    }

    private void putItems(List<?> items, Object whole, Channel channel) throws Misfit, IllegalAccessException {
        if (items == null || (kind == Kind.TUPLE && items.size() != parts.length)) throw misfit(whole);
        if (kind != Kind.TUPLE) putLength(kind == Kind.DICT ? items.size() / 2 : items.size(), channel);
        for (int i = 0; i < items.size(); i++) {
            if (items.get(i) == null && partAt(i).kind != Kind.OPTIONAL && !partAt(i).isAlwaysOwn) {
                throw whole.getClass().isArray() ? new Misfit("? an array with null at index " + i) : misfit(whole);
            }
            try {
                partAt(i).put(items.get(i), channel);
            } catch (Misfit inner) {
                throw inner.getMessage().startsWith(SHOWN) ? misfit(whole) : inner;
            }
        }
    }

    /** A dict's keys and values come in turn. It is null if the value is of another kind. */
    private List<?> itemsOf(Object value) throws Misfit {
        List<Object> items = new ArrayList<>();
        if (kind == Kind.DICT) {
            if (!(value instanceof Map)) return null;
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                items.add(entry.getKey());
                items.add(entry.getValue());
            }
        } else if (value instanceof Collection && (value instanceof Set) == (kind == Kind.SET)) {
            checkLength(((Collection<?>) value).size());
            items.addAll((Collection<?>) value);
        } else if (kind != Kind.SET && value.getClass().isArray()) {
            checkLength(Array.getLength(value));
            for (int i = 0; i < Array.getLength(value); i++) items.add(Array.get(value, i));
        } else if (kind == Kind.TUPLE && value instanceof Map.Entry) {
            items.add(((Map.Entry<?, ?>) value).getKey());
            items.add(((Map.Entry<?, ?>) value).getValue());
        } else return null;
        return items;
    }

    static void checkLength(int length) throws Misfit {
        if (length > MAX_ITEMS) throw new Misfit("H a value of length " + length);
    }

    private static void putLength(int length, Channel channel) throws Misfit {
        checkLength(length);
        channel.put(length);
    }

    static Misfit misfit(Object value) {
        String text = Arrays.deepToString(new Object[] {value}).replaceAll("@[0-9a-f]{5,8}\\b", "");
        String shown = text.substring(1, Math.min(400, text.length() - 1));
        return new Misfit(SHOWN + value.getClass().getSimpleName() + " " + shown);
    }

    private Shape partAt(int index) {
        return parts[index % parts.length];
    }

    private Collection<Object> collectionFor(Class<?> raw) {
        if (kind == Kind.SET) {
            if (raw.isAssignableFrom(HashSet.class)) return new HashSet<>();
            if (raw == LinkedHashSet.class) return new LinkedHashSet<>();
            return raw.isAssignableFrom(TreeSet.class) ? new TreeSet<>() : null;
        }
        if (raw.isAssignableFrom(ArrayList.class)) return new ArrayList<>();
        return raw.isAssignableFrom(LinkedList.class) ? new LinkedList<>() : null;
    }

    private static Map<Object, Object> mapFor(Class<?> raw) {
        if (raw.isAssignableFrom(LinkedHashMap.class)) return new LinkedHashMap<>();
        return raw.isAssignableFrom(TreeMap.class) ? new TreeMap<>() : null;
    }

    /** The declared type of an element, or of a key or a value, or of a tuple's part. */
    private static Type partOf(Type type, int index) {
        type = bounded(type);
        if (type instanceof GenericArrayType) return ((GenericArrayType) type).getGenericComponentType();
        Class<?> raw = rawOf(type);
        if (raw.isArray()) return raw.getComponentType();
        boolean isGeneric = type instanceof ParameterizedType;
        Type[] arguments = isGeneric ? ((ParameterizedType) type).getActualTypeArguments() : null;
        return arguments == null ? Object.class : arguments[index % arguments.length];
    }

    private static Type bounded(Type type) {
        if (type instanceof WildcardType) return bounded(((WildcardType) type).getUpperBounds()[0]);
        return type instanceof TypeVariable ? bounded(((TypeVariable<?>) type).getBounds()[0]) : type;
    }

    static Class<?> rawOf(Type type) {
        if (type instanceof Class) return (Class<?>) type;
        if (type instanceof ParameterizedType) return (Class<?>) ((ParameterizedType) type).getRawType();
        if (type instanceof GenericArrayType) return Array.newInstance(rawOf(partOf(type, 0)), 0).getClass();
        return rawOf(bounded(type));
    }
}

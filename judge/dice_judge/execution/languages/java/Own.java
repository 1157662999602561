package dicejudge;

import java.io.IOException;
import java.lang.reflect.*;
import java.util.*;

/** A record or a linked node, as an object of the submission's own class. A plain tuple may be one too. */
final class Own {
    private final List<String> names, links; // A plain tuple has no names, so its fields count by their order.
    private final Shape[] shapes; // Each field has one. That of a link is null.

    Own(List<String> names, List<String> links, Shape[] contents) {
        this.names = names;
        this.links = links;
        shapes = new Shape[contents.length + links.size()];
        int next = 0;
        for (int i = 0; i < shapes.length; i++) shapes[i] = isLink(i) ? null : contents[next++];
    }

    private boolean isLink(int index) {
        return !links.isEmpty() && links.contains(names.get(index));
    }

    boolean hasLinks() {
        return !links.isEmpty();
    }

    static boolean isOwn(Class<?> raw) {
        return raw != null && raw.getClassLoader() != null && !raw.isArray() && !raw.isInterface() && !raw.isEnum();
    }

    boolean suits(Type type, boolean isResult) {
        Class<?> raw = Shape.rawOf(type);
        List<Field> fields = isOwn(raw) ? fieldsOf(raw) : null;
        if (fields == null || (!isResult && constructorOf(raw, fields) == null)) return false;
        for (int i = 0; i < shapes.length; i++) {
            if (!isLink(i) && !shapes[i].suits(typeOf(fields.get(i), type), isResult)) return false;
        }
        return true;
    }

    // From the wire to objects

    Object take(Type type, Channel channel) throws IOException, ReflectiveOperationException {
        Class<?> raw = Shape.rawOf(type);
        List<Field> fields = fieldsOf(raw);
        Object[][] values = new Object[hasLinks() ? (int) channel.take() : 1][];
        int count = 0;
        for (int place = 0; place < values.length; place++) {
            if (links.size() > 1 && channel.take() == 0) continue;
            values[place] = new Object[shapes.length];
            count++;
            for (int i = 0; i < shapes.length; i++) {
                if (!isLink(i)) values[place][i] = shapes[i].take(typeOf(fields.get(i), type), channel);
            }
        }
        // The children come first, since a node's fields may be final.
        Constructor<?> constructor = constructorOf(raw, fields);
        Object[] nodes = new Object[values.length];
        for (int place = values.length - 1; place >= 0; place--) {
            if (values[place] == null) continue;
            int child = 1 + --count * links.size();
            for (int i = 0; i < shapes.length; i++) {
                if (isLink(i) && child < nodes.length) values[place][i] = nodes[child++];
            }
            nodes[place] = instance(constructor, fields, values[place]);
        }
        return nodes.length == 0 ? null : nodes[0];
    }

    private static Object instance(Constructor<?> constructor, List<Field> fields, Object[] values)
            throws ReflectiveOperationException {
        List<Field> taken = takenBy(constructor, fields);
        Object[] arguments = new Object[taken.size()];
        for (int i = 0; i < arguments.length; i++) arguments[i] = values[fields.indexOf(taken.get(i))];
        Object instance = constructor.newInstance(arguments);
        for (int i = 0; i < values.length; i++) {
            if (!taken.contains(fields.get(i))) fields.get(i).set(instance, values[i]);
        }
        return instance;
    }

    /** The one that takes the most of the fields, or null. */
    private static Constructor<?> constructorOf(Class<?> raw, List<Field> fields) {
        Constructor<?> best = null;
        for (Constructor<?> constructor : raw.getDeclaredConstructors()) {
            boolean takesMore = best == null || constructor.getParameterCount() > best.getParameterCount();
            if (takesMore && takenBy(constructor, fields) != null) best = constructor;
        }
        if (best != null) best.setAccessible(true);
        return best;
    }

    /** The first few fields, in the order of the class or else in that of the problem. It is null for neither. */
    private static List<Field> takenBy(Constructor<?> constructor, List<Field> fields) {
        List<Field> asDeclared = declaredIn(constructor.getDeclaringClass());
        asDeclared.retainAll(fields);
        Class<?>[] wanted = constructor.getParameterTypes();
        for (List<Field> order : List.of(asDeclared, fields)) {
            boolean fits = wanted.length <= order.size();
            for (int i = 0; fits && i < wanted.length; i++) fits = order.get(i).getType() == wanted[i];
            if (fits) return order.subList(0, wanted.length);
        }
        return null;
    }

    // From objects to the wire

    void put(Object root, Channel channel) throws Shape.Misfit, IllegalAccessException {
        if (root == null && !hasLinks()) throw new Shape.Misfit("? null");
        List<Field> fields = root == null ? List.of() : isOwn(root.getClass()) ? fieldsOf(root.getClass()) : null;
        if (fields == null) throw Shape.misfit(root);
        List<Object> nodes = new ArrayList<>(Collections.singleton(root));
        if (hasLinks()) {
            refuseCycle(root, fields);
            for (int place = 0; place < nodes.size(); place++) {
                if (nodes.get(place) != null) nodes.addAll(childrenOf(nodes.get(place), fields));
                Shape.checkLength(nodes.size() / 3);
            }
            while (!nodes.isEmpty() && nodes.get(nodes.size() - 1) == null) nodes.remove(nodes.size() - 1);
            channel.put(nodes.size());
        }
        for (Object node : nodes) {
            if (links.size() > 1) channel.put(node == null ? 0 : 1);
            for (int i = 0; node != null && i < shapes.length; i++) {
                if (!isLink(i)) shapes[i].put(fields.get(i).get(node), channel);
            }
        }
    }

    private List<Object> childrenOf(Object node, List<Field> fields) throws IllegalAccessException {
        List<Object> children = new ArrayList<>();
        for (int i = 0; i < shapes.length; i++) if (isLink(i)) children.add(fields.get(i).get(node));
        return children;
    }

    /** Two parents may share a child. Only a link back to a node on the way down is a cycle. */
    private void refuseCycle(Object root, List<Field> fields) throws Shape.Misfit, IllegalAccessException {
        Map<Object, Boolean> isOnTheWay = new IdentityHashMap<>();
        Deque<Object> waiting = new ArrayDeque<>();
        if (root != null) waiting.push(root);
        while (!waiting.isEmpty()) {
            Object node = waiting.peek();
            if (isOnTheWay.containsKey(node)) {
                isOnTheWay.put(waiting.pop(), false);
                continue;
            }
            isOnTheWay.put(node, true);
            List<Object> children = childrenOf(node, fields);
            for (int i = 0; i < children.size(); i++) {
                Object child = children.get(i);
                if (isOnTheWay.getOrDefault(child, false)) {
                    Field content = fields.get(isLink(0) ? shapes.length - 1 : 0);
                    throw new Shape.Misfit("? a cycle: `" + links.get(i) + "` of a node that holds " + content.get(node)
                            + " leads back to one that holds " + content.get(child));
                }
                if (child != null && !isOnTheWay.containsKey(child)) waiting.push(child);
            }
        }
    }

    // Fields

    /** In the order of the problem: by their names, or else as they stand. It is null if there are others. */
    private List<Field> fieldsOf(Class<?> raw) {
        List<Field> fields = new ArrayList<>();
        for (String name : names) fields.add(fieldCalled(raw, name));
        if (names.isEmpty() || fields.contains(null)) fields = declaredIn(raw);
        if (fields.size() != shapes.length) return null;
        for (int i = 0; i < shapes.length; i++) {
            if (isLink(i) && !fields.get(i).getType().isAssignableFrom(raw)) return null;
        }
        return fields;
    }

    /** It may be in camelCase. */
    static Field fieldCalled(Class<?> raw, String name) {
        for (Field field : declaredIn(raw)) {
            if (field.getName().replace("_", "").equalsIgnoreCase(name.replace("_", ""))) return field;
        }
        return null;
    }

    private static List<Field> declaredIn(Class<?> raw) {
        List<Field> fields = isOwn(raw.getSuperclass()) ? declaredIn(raw.getSuperclass()) : new ArrayList<>();
        for (Field field : raw.getDeclaredFields()) {
            if (Modifier.isStatic(field.getModifiers()) || field.isSynthetic()) continue;
            field.setAccessible(true);
            fields.add(field);
        }
        return fields;
    }

    private static Type typeOf(Field field, Type owner) {
        int variable = Arrays.asList(Shape.rawOf(owner).getTypeParameters()).indexOf(field.getGenericType());
        boolean isGiven = variable >= 0 && owner instanceof ParameterizedType;
        return isGiven ? ((ParameterizedType) owner).getActualTypeArguments()[variable] : field.getGenericType();
    }
}

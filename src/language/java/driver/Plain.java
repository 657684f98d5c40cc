package grader_driver;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A student's result as plain data. */
final class Plain {
    private static final int DEEPEST = 6;

    private Plain() {}

    static Object written(Object value) throws IllegalAccessException {
        return written(value, List.of());
    }

    /** {@code around} holds the objects that it is inside, so that a cycle ends. */
    private static Object written(Object value, List<Object> around) throws IllegalAccessException {
        if (value == null || value instanceof Boolean || value instanceof Integer || value instanceof Long) {
            return value;
        } else if (value instanceof BigInteger || value instanceof Short || value instanceof Byte) {
            return Map.of("int", value.toString());
        } else if (value instanceof Number) {
            return Map.of("float", value.toString());
        } else if (value instanceof CharSequence || value instanceof Character) {
            return value.toString();
        } else if (value instanceof Enum<?> constant) {
            return constant.name();
        } else if (value instanceof Optional<?> optional) {
            return written(optional.orElse(null), around);
        }
        List<Object> inside = new ArrayList<>(around);
        inside.add(value);
        boolean isCycle = false;
        for (Object outer : around) {
            isCycle |= outer == value;
        }
        Object written = isCycle || around.size() > DEEPEST ? null : container(value, inside);
        return written != null ? written : Map.of("other", "a " + value.getClass().getSimpleName());
    }

    private static Object container(Object value, List<Object> inside) throws IllegalAccessException {
        List<Object> parts = new ArrayList<>();
        if (value.getClass().isArray()) {
            for (int i = 0; i < Array.getLength(value); i++) {
                parts.add(written(Array.get(value, i), inside));
            }
            return parts;
        } else if (value instanceof Map<?, ?> map) {
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                parts.add(Arrays.asList(written(entry.getKey(), inside), written(entry.getValue(), inside)));
            }
            return Map.of("map", parts);
        } else if (value instanceof Iterable<?> items) {
            for (Object item : items) {
                parts.add(written(item, inside));
            }
            return value instanceof Set ? Map.of("set", parts) : parts;
        }
        for (Class<?> owner = value.getClass(); owner.getClassLoader() != null; owner = owner.getSuperclass()) {
            for (Field field : owner.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers()) && !field.isSynthetic()) {
                    field.setAccessible(true);
                    parts.add(Arrays.asList(field.getName(), written(field.get(value), inside)));
                }
            }
        }
        return parts.isEmpty() ? null : Map.of("record", List.of(value.getClass().getSimpleName(), parts));
    }
}

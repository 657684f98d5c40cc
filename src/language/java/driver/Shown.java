package grader_driver;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Scanner;
import java.util.Set;

/** A value as Java prints it, at a bounded cost and with no addresses. Text is put in quotes. */
final class Shown {
    private static final int LONGEST_VALUE = 200;

    private final StringBuilder text = new StringBuilder();
    /** The objects that hold the one being written. */
    private final Set<Object> outer = Collections.newSetFromMap(new IdentityHashMap<>());

    private final boolean avoidsTheirCode;

    private Shown(boolean avoidsTheirCode) {
        this.avoidsTheirCode = avoidsTheirCode;
    }

    static String of(Object value, boolean avoidsTheirCode) {
        Shown shown = new Shown(avoidsTheirCode);
        try {
            shown.write(value);
        } catch (ReflectiveOperationException | RuntimeException | StackOverflowError failed) {
            return byType(value);
        }
        return shown.isFull() ? shown.text.substring(0, LONGEST_VALUE - 1) + "\u2026" : shown.text.toString();
    }

    private static String byType(Object value) {
        Class<?> type = value.getClass();
        return "<" + (type.isHidden() ? "lambda" : type.getSimpleName()) + ">";
    }

    private boolean isFull() {
        return text.length() > LONGEST_VALUE;
    }

    private void write(Object value) throws ReflectiveOperationException {
        if (isFull() || value == null) {
            text.append("null");
        } else if (value instanceof String string) {
            text.append(Json.write(string.substring(0, Math.min(string.length(), LONGEST_VALUE))));
        } else if (value instanceof Character character) {
            text.append('\'').append(character == '\n' ? "\\n" : character).append('\'');
        } else if (outer.add(value)) {
            writeObject(value, value.getClass());
            outer.remove(value);
        } else {
            text.append("...");
        }
    }

    private void writeObject(Object value, Class<?> type) throws ReflectiveOperationException {
        boolean hasNoToString = type.getMethod("toString").getDeclaringClass() == Object.class;
        if (type.isArray()) {
            writeItems("[", firstItems(value), "]");
        } else if (isTheirs(type) && !type.isEnum() && !type.isHidden() && (hasNoToString || avoidsTheirCode)) {
            writeFields(value, type);
        } else if (value instanceof Collection<?> items && !isTheirs(type)) {
            writeItems("[", items.stream().limit(LONGEST_VALUE).toArray(), "]");
        } else if (value instanceof Map<?, ?> map && !isTheirs(type)) {
            writeItems("{", map.entrySet().stream().limit(LONGEST_VALUE).toArray(), "}");
        } else if (value instanceof Map.Entry<?, ?> entry && !isTheirs(type)) {
            write(entry.getKey());
            text.append('=');
            write(entry.getValue());
        } else {
            text.append(hasNoToString || value instanceof Scanner ? byType(value) : value.toString());
        }
    }

    private static boolean isTheirs(Class<?> type) {
        return type.getClassLoader() != null && Student.LOADER.equals(type.getClassLoader().getName());
    }

    private static Object[] firstItems(Object array) {
        Object[] items = new Object[Math.min(Array.getLength(array), LONGEST_VALUE)];
        for (int i = 0; i < items.length; i++) {
            items[i] = Array.get(array, i);
        }
        return items;
    }

    private void writeItems(String opening, Object[] items, String closing) throws ReflectiveOperationException {
        text.append(opening);
        for (int i = 0; i < items.length && !isFull(); i++) {
            text.append(i == 0 ? "" : ", ");
            write(items[i]);
        }
        text.append(closing);
    }

    /** In the way that a record is printed. */
    private void writeFields(Object value, Class<?> type) throws ReflectiveOperationException {
        String separator = "";
        text.append(type.getSimpleName()).append('[');
        for (Class<?> owner = type; isTheirs(owner); owner = owner.getSuperclass()) {
            for (Field field : owner.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers()) && !field.isSynthetic()) {
                    field.setAccessible(true);
                    text.append(separator).append(field.getName()).append('=');
                    write(field.get(value));
                    separator = ", ";
                }
            }
        }
        text.append(']');
    }
}

package grader_driver;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;

/** A method or a constructor, and plain data turned into the types that it takes. */
record Fit(Executable executable, Object[] arguments) {
    /** Whose classes records are made of. */
    static Student student;

    /** Among overloads, a public one whose parameters are the data's most usual types. Null if none fits. */
    static Fit best(List<? extends Executable> candidates, List<?> given) throws ReflectiveOperationException {
        Fit best = null;
        for (Executable candidate : candidates) {
            Fit fit = of(candidate, given);
            if (fit != null && (best == null || fit.rank(given).compareTo(best.rank(given)) > 0)) {
                best = fit;
            }
        }
        return best;
    }

    private static Fit of(Executable executable, List<?> given) throws ReflectiveOperationException {
        Type[] types = executable.getGenericParameterTypes();
        if (types.length != given.size()) {
            return null;
        }
        Object[] arguments = new Object[types.length];
        try {
            for (int i = 0; i < types.length; i++) {
                arguments[i] = read(given.get(i), types[i]);
            }
        } catch (ClassCastException | ArithmeticException | IllegalArgumentException misfit) {
            return null;
        }
        executable.setAccessible(true);
        return new Fit(executable, arguments);
    }

    /** It ends with the parameters' names, so that a tie falls the same way on every run. */
    private String rank(List<?> given) {
        StringBuilder rank = new StringBuilder(Modifier.isPublic(executable.getModifiers()) ? "1" : "0");
        for (int i = 0; i < arguments.length; i++) {
            Object own = arguments[i];
            boolean isWidened = given.get(i) instanceof Long && (own instanceof Double || own instanceof Float);
            rank.append(isWidened ? 0 : own instanceof Integer || own instanceof Double || own instanceof String ? 2 : 1);
        }
        return rank.append(List.of(executable.getParameterTypes())).toString();
    }

    private static Object read(Object value, Type type) throws ReflectiveOperationException {
        Class<?> raw = raw(type);
        String tag = "";
        if (raw == Optional.class) {
            return value == null ? Optional.empty() : Optional.of(read(value, inner(type, 0)));
        } else if (value instanceof Map<?, ?> tagged) {
            tag = (String) tagged.keySet().iterator().next();
            value = tagged.get(tag);
        }
        Object read = switch (tag) {
            case "int" -> number(new BigInteger((String) value), raw);
            case "float" -> fraction((String) value, raw);
            case "map" -> map((List<?>) value, type);
            case "record" -> record((String) ((List<?>) value).get(0), (List<?>) ((List<?>) value).get(1), raw);
            default -> value instanceof Long whole ? number(BigInteger.valueOf(whole), raw)
                    : value instanceof String text ? text(text, raw)
                    : value instanceof List<?> items ? collection(items, type, tag)
                    : value;
        };
        boolean fits = raw == boolean.class ? read instanceof Boolean
                : raw.isPrimitive() ? read instanceof Number || read instanceof Character
                : read == null || raw.isInstance(read);
        if (!fits) {
            throw new ClassCastException();
        }
        return read;
    }

    private static Object number(BigInteger number, Class<?> kind) {
        return switch (kind.getSimpleName()) {
            case "int", "Integer" -> number.intValueExact();
            case "long", "Long" -> number.longValueExact();
            case "short", "Short" -> number.shortValueExact();
            case "byte", "Byte" -> number.byteValueExact();
            case "BigInteger" -> number;
            case "double", "Double", "float", "Float", "BigDecimal", "char" -> fraction(number.toString(), kind);
            default -> number.bitLength() < 32 ? (Object) number.intValue() : (Object) number.longValueExact();
        };
    }

    private static Object fraction(String digits, Class<?> kind) {
        if (kind == float.class || kind == Float.class) {
            return Float.valueOf(digits);
        } else if (kind.isPrimitive() && kind != double.class) {
            throw new ClassCastException();
        }
        return kind == BigDecimal.class ? new BigDecimal(digits) : (Object) Double.valueOf(digits);
    }

    private static Object text(String text, Class<?> kind) {
        for (Object constant : kind.isEnum() ? kind.getEnumConstants() : new Object[0]) {
            if (((Enum<?>) constant).name().equalsIgnoreCase(text)) {
                return constant;
            }
        }
        if ((kind == char.class || kind == Character.class) && text.length() == 1) {
            return text.charAt(0);
        }
        return kind == char[].class ? text.toCharArray() : kind == StringBuilder.class ? new StringBuilder(text) : text;
    }

    private static Object collection(List<?> items, Type type, String tag) throws ReflectiveOperationException {
        Class<?> raw = raw(type);
        if (raw.isArray()) {
            Type item = type instanceof GenericArrayType array ? array.getGenericComponentType() : raw.getComponentType();
            Object array = Array.newInstance(raw.getComponentType(), items.size());
            for (int i = 0; i < items.size(); i++) {
                Array.set(array, i, read(items.get(i), item));
            }
            return array;
        }
        List<Collection<Object>> kinds = List.of(
                tag.equals("set") ? new LinkedHashSet<>() : new ArrayList<>(),
                new ArrayList<>(), new LinkedList<>(), new LinkedHashSet<>(), new TreeSet<>(), new ArrayDeque<>());
        for (Collection<Object> collection : kinds) {
            if (raw.isInstance(collection)) {
                for (Object item : items) {
                    collection.add(read(item, inner(type, 0)));
                }
                return collection;
            }
        }
        throw new ClassCastException();
    }

    private static Object map(List<?> entries, Type type) throws ReflectiveOperationException {
        Map<Object, Object> map = raw(type).isAssignableFrom(LinkedHashMap.class) ? new LinkedHashMap<>() : new TreeMap<>();
        for (Object entry : entries) {
            map.put(read(((List<?>) entry).get(0), inner(type, 0)), read(((List<?>) entry).get(1), inner(type, 1)));
        }
        return map;
    }

    /** Its class has a constructor that takes the fields in order. */
    private static Object record(String name, List<?> fields, Class<?> taken) throws ReflectiveOperationException {
        // A parameter may be of any supertype of the record's own class.
        Class<?> kind = student.has(name) && taken.isAssignableFrom(student.type(name)) ? student.type(name) : taken;
        List<Object> values = new ArrayList<>();
        for (Object field : fields) {
            values.add(((List<?>) field).get(1));
        }
        Fit fit = kind.getClassLoader() == null || Modifier.isAbstract(kind.getModifiers()) ? null : best(List.of(kind.getDeclaredConstructors()), values);
        if (fit == null) {
            throw new ClassCastException();
        }
        return ((Constructor<?>) fit.executable).newInstance(fit.arguments);
    }

    private static Type inner(Type type, int index) {
        return type instanceof ParameterizedType generic ? generic.getActualTypeArguments()[index] : Object.class;
    }

    private static Class<?> raw(Type type) {
        if (type instanceof ParameterizedType generic) {
            return raw(generic.getRawType());
        } else if (type instanceof GenericArrayType array) {
            return raw(array.getGenericComponentType()).arrayType();
        } else if (type instanceof TypeVariable<?> variable) {
            return raw(variable.getBounds()[0]);
        }
        return type instanceof WildcardType wildcard ? raw(wildcard.getUpperBounds()[0]) : (Class<?>) type;
    }
}

package grader_driver;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;

/** Using a student's constructors, methods and fields, whether or not they are public. */
public final class Members {
    private Members() {}

    public static Object make(Class<?> type, Object... arguments) throws ReflectiveOperationException {
        return constructor(type, arguments).newInstance(arguments);
    }

    /** The constructor that these arguments fit. */
    public static Constructor<?> constructor(Class<?> type, Object... arguments) {
        for (Constructor<?> constructor : type.getDeclaredConstructors()) {
            if (takes(constructor, arguments)) {
                constructor.setAccessible(true);
                return constructor;
            }
        }
        throw Stop.missing("`" + type.getSimpleName() + "` has no constructor that takes " + kinds(arguments) + ".");
    }

    /** An object on which no constructor has run. */
    public static Object blank(Class<?> type) throws ReflectiveOperationException {
        Field unsafe = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
        unsafe.setAccessible(true);
        return invoke(unsafe.get(null), "allocateInstance", type);
    }

    public static Object invoke(Object target, String name, Object... arguments) throws ReflectiveOperationException {
        return method(target.getClass(), name, arguments).invoke(target, arguments);
    }

    /** The method that these arguments fit. */
    public static Method method(Class<?> type, String name, Object... arguments) {
        Method method = find(type, name, arguments);
        if (method == null) {
            String wanted = "method `" + name + "` that takes " + kinds(arguments);
            throw Stop.missing("`" + type.getSimpleName() + "` has no " + wanted + ". Check its name and parameters.");
        }
        return method;
    }

    /** Like {@link #method}, but null where there is none. */
    public static Method find(Class<?> type, String name, Object... arguments) {
        for (Class<?> owner = type; owner != null && owner != Object.class; owner = owner.getSuperclass()) {
            for (Method method : owner.getDeclaredMethods()) {
                if (method.getName().equals(name) && takes(method, arguments)) {
                    method.setAccessible(true);
                    return method;
                }
            }
        }
        return null;
    }

    /** What to invoke {@code method} on: a new object of {@code type}, unless it is static. */
    public static Object receiver(Class<?> type, Method method) throws ReflectiveOperationException {
        return Modifier.isStatic(method.getModifiers()) ? null : make(type);
    }

    /** The fields of {@code type}, its own or inherited, that are declared as one of {@code kinds}. */
    public static List<Field> fields(Class<?> type, Class<?>... kinds) {
        List<Field> fields = new ArrayList<>();
        for (Class<?> owner = type; owner.getClassLoader() != null; owner = owner.getSuperclass()) {
            for (Field field : owner.getDeclaredFields()) {
                for (Class<?> kind : kinds) {
                    if (kind.isAssignableFrom(field.getType())) {
                        field.setAccessible(true);
                        fields.add(field);
                    }
                }
            }
        }
        return fields;
    }

    private static boolean takes(Executable executable, Object[] arguments) {
        Class<?>[] parameters = executable.getParameterTypes();
        boolean fits = parameters.length == arguments.length;
        for (int i = 0; fits && i < parameters.length; i++) {
            Class<?> kind = parameters[i];
            fits = kind.isInstance(arguments[i])
                    || arguments[i] instanceof Integer && (kind == int.class || kind == long.class || kind == double.class)
                    || arguments[i] instanceof Long && kind == long.class
                    || arguments[i] instanceof Boolean && kind == boolean.class;
        }
        return fits;
    }

    private static String kinds(Object[] arguments) {
        List<String> kinds = new ArrayList<>();
        for (Object argument : arguments) {
            kinds.add(argument.getClass().getSimpleName().replace("Integer", "int").replace("Boolean", "boolean"));
        }
        return kinds.isEmpty() ? "nothing" : "(" + String.join(", ", kinds) + ")";
    }
}

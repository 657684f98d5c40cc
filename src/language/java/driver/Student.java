package grader_driver;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Map;

/** The student's classes, found by name. */
public final class Student {
    static final String LOADER = "student";

    private final Map<?, ?> program;
    private final Classes classes;
    private ClassLoader loader;
    private Boolean hasStaticState;
    private Student watched;

    Student(Map<?, ?> program, String variant) {
        this.program = program;
        classes = new Classes((Map<?, ?>) program.get(variant));
        reload();
    }

    /** The class with this name, at the top level or inside another. */
    public Class<?> type(String name) throws ClassNotFoundException {
        if (((Map<?, ?>) program.get("broken")).get(name) instanceof Long diagnostic) {
            throw Hooks.trap(diagnostic.intValue());
        }
        if (!has(name)) {
            throw Hooks.absent(name);
        }
        return loader.loadClass(fullName(name));
    }

    Iterable<String> classNames() {
        return classes.bytes.keySet();
    }

    ClassLoader loader() {
        return loader;
    }

    boolean has(String name) {
        return fullName(name) != null;
    }

    private String fullName(String name) {
        if (classes.bytes.containsKey(name)) {
            return name;
        }
        for (char before : new char[] {'.', '$'}) {
            for (String longer : classes.bytes.keySet()) {
                if (longer.endsWith(before + name)) {
                    return longer;
                }
            }
        }
        return null;
    }

    /** The class of the method that the manifest's {@code names} give for {@code key}. */
    public Class<?> ownerOf(String key) throws ClassNotFoundException {
        String name = (String) ((Map<?, ?>) program.get("names")).get(key);
        return type(name.substring(0, name.indexOf('.')));
    }

    /** Whether {@code Class.method} has a body of the student's own, which compiles. */
    public boolean works(String method) {
        return !((List<?>) program.get("unusable")).contains(method);
    }

    public String methodOf(String key) {
        String name = (String) ((Map<?, ?>) program.get("names")).get(key);
        return name.substring(name.indexOf('.') + 1);
    }

    /** The same code, compiled to tell {@link Watch} of its comparisons and its arithmetic. */
    public Student watched() {
        if (program.get("watched") == null) {
            throw Stop.unreached("The code's operations cannot be counted.");
        }
        if (watched == null) {
            watched = new Student(program, "watched");
        }
        return watched;
    }

    /** Puts every static field back as it is when a program starts. */
    public void forgetStatics() throws ClassNotFoundException {
        if (hasStaticState == null) {
            hasStaticState = findsStaticState();
        } else if (hasStaticState) {
            reload();
        }
    }

    /** Classes that are known to hold nothing are kept, and so is the machine code made for them. */
    void reset() {
        if (!Boolean.FALSE.equals(hasStaticState)) {
            reload();
        }
    }

    void reload() {
        loader = classes.load(LOADER);
        if (watched != null) {
            watched.reload();
        }
    }

    private boolean findsStaticState() throws ClassNotFoundException {
        for (String name : classes.bytes.keySet()) {
            for (Field field : loader.loadClass(name).getDeclaredFields()) {
                boolean isPlain = field.getType().isPrimitive() || field.getType() == String.class;
                boolean isConstant = isPlain && Modifier.isFinal(field.getModifiers());
                if (Modifier.isStatic(field.getModifiers()) && !isConstant && !field.isSynthetic()) {
                    return true;
                }
            }
        }
        return false;
    }
}

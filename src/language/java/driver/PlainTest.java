package grader_driver;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A test that needs nothing of its framework but to be called. Calling it directly is many times
 * quicker, which matters for trying variants. No mark rests on it.
 */
final class PlainTest {
    private static final Set<String> SET_UP = Set.of("Before", "BeforeEach");
    private static final Set<String> HARMLESS =
            Set.of("Test", "DisplayName", "Tag", "Timeout", "Order", "TestMethodOrder", "FixMethodOrder", "GradedTest");

    private final Constructor<?> constructor;
    /** Any that set the test up, and then the test. */
    private final List<Method> methods;

    private PlainTest(Constructor<?> constructor, List<Method> methods) {
        this.constructor = constructor;
        this.methods = methods;
        constructor.setAccessible(true);
        methods.forEach(method -> method.setAccessible(true));
    }

    /** The plain tests of these classes, by their ids. */
    static Map<String, PlainTest> among(List<Class<?>> classes, Suite suite) {
        Map<String, PlainTest> found = new HashMap<>();
        for (Class<?> type : classes) {
            List<Method> setUp = Arrays.stream(type.getDeclaredMethods()).filter(own -> has(own, SET_UP)).toList();
            for (Method test : isPlain(type) ? type.getDeclaredMethods() : new Method[0]) {
                if (has(test, Set.of("Test")) && test.getParameterCount() == 0 && !expectsAnException(test)) {
                    List<Method> methods = new ArrayList<>(setUp);
                    methods.add(test);
                    found.put(suite.idOf(type, test.getName()), new PlainTest(type.getDeclaredConstructors()[0], methods));
                }
            }
        }
        return found;
    }

    /** What it threw, or null if it passed. */
    Throwable run() {
        try {
            Object object = constructor.newInstance();
            for (Method method : methods) {
                method.invoke(object);
            }
            return null;
        } catch (ReflectiveOperationException | LinkageError thrown) {
            return thrown;
        }
    }

    private static boolean isPlain(Class<?> type) {
        List<AnnotatedElement> parts = new ArrayList<>(List.of(type));
        parts.addAll(List.of(type.getDeclaredFields()));
        parts.addAll(List.of(type.getDeclaredMethods()));
        Constructor<?>[] constructors = type.getDeclaredConstructors();
        return type.getSuperclass() == Object.class
                && !Modifier.isAbstract(type.getModifiers())
                && constructors.length == 1
                && constructors[0].getParameterCount() == 0
                && Arrays.stream(type.getDeclaredMethods()).allMatch(own -> own.getParameterCount() == 0 || !has(own, SET_UP))
                && parts.stream().flatMap(own -> Arrays.stream(own.getAnnotations())).map(PlainTest::nameOf).allMatch(own -> HARMLESS.contains(own) || SET_UP.contains(own));
    }

    /** JUnit 4's {@code @Test(expected = X.class)}, whose default is a class called {@code None}. */
    private static boolean expectsAnException(Method test) {
        for (Annotation note : test.getAnnotations()) {
            try {
                return !((Class<?>) note.annotationType().getMethod("expected").invoke(note)).getSimpleName().equals("None");
            } catch (ReflectiveOperationException absent) {
                // It is some other annotation.
            }
        }
        return false;
    }

    private static boolean has(Method method, Set<String> names) {
        return Arrays.stream(method.getAnnotations()).anyMatch(own -> names.contains(nameOf(own)));
    }

    private static String nameOf(Annotation note) {
        return note.annotationType().getSimpleName();
    }
}

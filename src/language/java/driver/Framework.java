package grader_driver;

import java.util.List;

/** A test framework. Each is compiled against the exercise's own jars, so the driver needs none. */
public interface Framework {
    /** The tests of these classes, in the order in which they run. */
    List<Found> list(List<Class<?>> classes, Suite suite);

    /** Runs those of {@code ids} that are its own, and tells {@code suite} as each one ends. */
    void run(List<Class<?>> classes, List<String> ids, Suite suite);

    /** {@code method} is null for a test that has none. */
    record Found(String id, String title, String caseTitle, java.lang.reflect.Method method) {}
}

package grader_driver;

import java.io.File;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/**
 * What a student's code can leave behind in a JVM, beyond its own classes. While all of it is as
 * it was, loading those classes again is as good as a fresh process, and far quicker.
 */
final class Surroundings {
    private final Map<Object, Object> properties = new HashMap<>(System.getProperties());
    private final int threads = countThreads();
    private final Locale locale = Locale.getDefault(Locale.Category.FORMAT);
    private final InputStream in = System.in;
    private final PrintStream err = System.err;

    boolean areUntouched() {
        String[] files = new File(".").list();
        return properties.equals(System.getProperties())
                && threads == countThreads()
                && locale == Locale.getDefault(Locale.Category.FORMAT)
                && in == System.in
                && err == System.err
                && err == System.out
                && !err.checkError()
                && !Thread.interrupted()
                && files != null
                && files.length == 0;
    }

    private static int countThreads() {
        return Thread.currentThread().getThreadGroup().getParent().activeCount();
    }
}

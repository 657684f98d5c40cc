package grader_driver;

import java.io.File;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.HashMap;
import java.util.List;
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
    private final Map<String, List<Long>> files = stamps(new File("."), new HashMap<>());
    private final InputStream in = System.in;
    private final PrintStream err = System.err;

    boolean areUntouched() {
        return properties.equals(System.getProperties())
                && threads == countThreads()
                && locale == Locale.getDefault(Locale.Category.FORMAT)
                && in == System.in
                && err == System.err
                && err == System.out
                && !err.checkError()
                && !Thread.interrupted()
                && files.equals(stamps(new File("."), new HashMap<>()));
    }

    /** Adds the size and the date of each file in the folder. */
    private static Map<String, List<Long>> stamps(File folder, Map<String, List<Long>> found) {
        File[] files = folder.listFiles();
        for (File file : files == null ? new File[0] : files) {
            found.put(file.getPath(), List.of(file.length(), file.lastModified()));
            stamps(file, found);
        }
        return found;
    }

    /** The JDK starts its cleaner when it first needs it, and that keeps nothing of the code's. */
    private static int countThreads() {
        ThreadGroup all = Thread.currentThread().getThreadGroup().getParent();
        Thread[] threads = new Thread[all.activeCount() + 1];
        int count = 0;
        for (int i = all.enumerate(threads) - 1; i >= 0; i--) {
            count += threads[i].getName().equals("Common-Cleaner") ? 0 : 1;
        }
        return count;
    }
}

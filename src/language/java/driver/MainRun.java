package grader_driver;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/** One run of a class's {@code main}, with what it prints to {@code System.out} kept. */
public final class MainRun {
    private final Capture printed = new Capture();
    private Integer exit;

    public MainRun(Class<?> type) throws Throwable {
        Object[] arguments = {new String[0]};
        Method main = Members.find(type, "main", arguments);
        if (main == null) {
            arguments = Members.find(type, "main") == null ? arguments : new Object[0];
            main = Members.method(type, "main", arguments);
        }
        System.setOut(printed);
        Hooks.mayExit = true;
        try {
            main.invoke(Members.receiver(type, main), arguments);
        } catch (InvocationTargetException thrown) {
            if (!(Driver.unwrapped(thrown) instanceof Stop stop && "exit".equals(stop.kind))) {
                System.err.print(output());
                throw thrown;
            }
            exit = (Integer) stop.content;
        } finally {
            System.out.flush();
            System.setOut(System.err);
        }
    }

    public String output() {
        return printed.text();
    }

    /** What it gave to {@code System.exit}, or null if it returned. */
    public Integer exit() {
        return exit;
    }
}

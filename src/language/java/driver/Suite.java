package grader_driver;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.annotation.Annotation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Serves a suite of tests, one test for each request. A framework runs all that will be asked for
 * in one go, so that a class is set up once, and waits between tests for the next request.
 */
public final class Suite {
    private List<Framework> frameworks;
    private List<Class<?>> classes;
    private Map<String, PlainTest> plainTests;
    private final ClassLoader runners;
    private final List<?> frameworkNames;
    /** The file of each top-level class of the tests, by its simple name. */
    private final Map<?, ?> files;
    /** The outcome of each test that has ended and has not been asked for yet. */
    private final Map<String, Object> outcomes = new HashMap<>();

    private Call request;
    private int threads;
    /** True once a probe has arrived during a framework's run, whose other results are then of no use. */
    private boolean isOutdated;

    Suite(Map<?, ?> program, Student student) throws ReflectiveOperationException {
        Map<?, ?> suite = (Map<?, ?>) program.get("suite");
        files = (Map<?, ?>) suite.get("files");
        runners = new Classes((Map<?, ?>) suite.get("runners")).load("adapter");
        frameworkNames = (List<?>) suite.get("frameworks");
        use(student);
    }

    private void use(Student student) throws ReflectiveOperationException {
        classes = new ArrayList<>();
        plainTests = null;
        for (String name : student.classNames()) {
            if (files.containsKey(name.substring(name.lastIndexOf('.') + 1).split("\\$")[0])) {
                classes.add(student.loader().loadClass(name));
            }
        }
        Thread.currentThread().setContextClassLoader(student.loader());
        frameworks = new ArrayList<>();
        for (Object name : frameworkNames) {
            frameworks.add((Framework) runners.loadClass((String) name).getConstructor().newInstance());
        }
    }

    void serve() {
        Protocol.deferHalts();
        Protocol.send("value", Map.of());
        receive();
        Seeded.reseed(request.number("seed"));
        while (true) {
            Call first = request;
            isOutdated = false;
            try {
                if (first.name().equals("list")) {
                    Protocol.send("value", Map.of("tests", listing(), "problems", List.of()));
                    receive();
                    continue;
                }
                if (Probe.isTryingVariants() && plainTests().get(first.text("id")) != null) {
                    Throwable thrown = plainTests().get(first.text("id")).run();
                    ended(first.text("id"), thrown == null, thrown);
                    continue;
                }
                List<String> ids = new ArrayList<>(List.of(first.text("id")));
                ((List<?>) first.input.get("queue")).forEach(id -> ids.add((String) id));
                threads = Thread.activeCount();
                frameworks.forEach(framework -> framework.run(classes, ids, this));
                if (request == first) {
                    ended(first.text("id"), false, null);
                }
            } catch (RuntimeException | LinkageError thrown) {
                if (request.name().equals("list")) {
                    Protocol.send("value", Map.of("tests", List.of(), "problems", List.of(rootOf(thrown).toString())));
                    receive();
                } else {
                    ended(request.text("id"), false, thrown);
                }
            }
        }
    }

    private Map<String, PlainTest> plainTests() {
        plainTests = plainTests == null ? PlainTest.among(classes, this) : plainTests;
        return plainTests;
    }

    /** "File.java::Outer::Inner::method". */
    public String idOf(Class<?> type, String method) {
        String names = type.getName().substring(type.getName().lastIndexOf('.') + 1);
        return files.get(names.split("\\$")[0]) + "::" + names.replace("$", "::") + "::" + method;
    }

    /** Records how a test ended. This returns once a test that has not ended is asked for. */
    public void ended(String id, boolean hasPassed, Throwable thrown) {
        if (isOutdated) {
            return;
        }
        outcomes.putIfAbsent(id, Outcomes.of(hasPassed, thrown, files));
        while (outcomes.containsKey(request.text("id"))) {
            // A thread that a failed test has left running would use up the next test's time.
            boolean isSpent = !hasPassed && Thread.activeCount() > threads && !Probe.isTryingVariants();
            Object outcome = outcomes.get(request.text("id"));
            Protocol.send("value", Map.of("token", request.text("token"), "outcome", outcome, "is_spent", isSpent));
            receive();
        }
    }

    /** Fails each of {@code ids} with what stopped them all, such as a failed {@code @BeforeAll}. */
    public void endedTogether(List<String> ids, Throwable thrown) {
        if (isOutdated) {
            return;
        }
        Object outcome = Outcomes.of(false, thrown, files);
        ids.forEach(id -> outcomes.putIfAbsent(id, outcome));
        ids.stream().findFirst().ifPresent(id -> ended(id, false, thrown));
    }

    /** Waits for a request for a test or for the list, and obeys any other meanwhile. */
    private void receive() {
        try {
            do {
                String line = Protocol.receive();
                if (line == null) {
                    Runtime.getRuntime().halt(0);
                }
                request = new Call(line);
            } while (obeys(request));
            Hooks.clear();
        } catch (IOException hungUp) {
            throw new UncheckedIOException(hungUp);
        } catch (ReflectiveOperationException unloadable) {
            throw new IllegalStateException(unloadable);
        }
    }

    private boolean obeys(Call call) throws ReflectiveOperationException {
        if (call.name().equals("probe")) {
            Probe.begin(call);
        } else if (call.name().equals("load")) {
            use(new Student(call.input, "classes"));
            Protocol.send("value", Map.of());
        } else {
            return false;
        }
        outcomes.clear();
        isOutdated = true;
        return true;
    }

    private List<Object> listing() {
        List<Object> tests = new ArrayList<>();
        for (Framework framework : frameworks) {
            for (Framework.Found found : framework.list(classes, this)) {
                Map<String, Object> test = new LinkedHashMap<>(Map.of("id", found.id(), "title", found.title(), "case", found.caseTitle()));
                for (Annotation note : found.method() == null ? new Annotation[0] : found.method().getAnnotations()) {
                    if (note.annotationType().getSimpleName().equals("GradedTest")) {
                        addGradescopeSettings(note, test);
                    }
                }
                tests.add(test);
            }
        }
        return tests;
    }

    private static void addGradescopeSettings(Annotation note, Map<String, Object> test) {
        for (java.lang.reflect.Method setting : note.annotationType().getDeclaredMethods()) {
            try {
                setting.setAccessible(true);
                String value = String.valueOf(setting.invoke(note));
                switch (setting.getName()) {
                    case "max_score", "points" -> test.put("weight", value);
                    case "visibility" -> test.put("is_hidden", !value.equalsIgnoreCase("visible"));
                    case "name" -> test.put("title", value.equals("Unnamed test") ? "" : value);
                    default -> { }
                }
            } catch (ReflectiveOperationException unreadable) {
                throw new IllegalStateException(unreadable);
            }
        }
    }

    private static Throwable rootOf(Throwable thrown) {
        return thrown.getCause() == null ? thrown : rootOf(thrown.getCause());
    }
}

import grader_driver.Framework;
import grader_driver.Suite;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import junit.framework.TestCase;
import org.junit.Test;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Runs JUnit 4's tests, and JUnit 3's, with each class's own runner. */
public final class JUnit4 implements Framework {
    public JUnit4() {}

    @Override
    public List<Found> list(List<Class<?>> classes, Suite suite) {
        List<Found> found = new ArrayList<>();
        for (Class<?> type : classes) {
            testsOf(type, suite).forEach((test, id) -> {
                String[] name = test.getMethodName().split("\\[", 2);
                Method method = Arrays.stream(type.getMethods()).filter(own -> own.getName().equals(name[0])).findFirst().orElse(null);
                found.add(new Found(id, "", name.length > 1 ? name[1].replaceFirst("]$", "") : "", method));
            });
        }
        return found;
    }

    @Override
    public void run(List<Class<?>> classes, List<String> ids, Suite suite) {
        for (Class<?> type : classes) {
            Map<Description, String> tests = testsOf(type, suite);
            boolean isBroken = tests.values().stream().anyMatch(id -> id.endsWith("::initializationError"));
            List<String> own = ids.stream().filter(id -> isBroken ? id.startsWith(suite.idOf(type, "")) : tests.containsValue(id)).toList();
            tests.values().retainAll(own);
            if (!own.isEmpty()) {
                JUnitCore core = new JUnitCore();
                core.addListener(new Reporter(tests, own, suite));
                core.run(isBroken ? Request.aClass(type) : Request.aClass(type).filterWith(new Only(tests)));
            }
        }
    }

    /** Each test of the class, with its id. Cases are numbered from 1. */
    private static Map<Description, String> testsOf(Class<?> type, Suite suite) {
        Map<Description, String> tests = new LinkedHashMap<>();
        boolean hasTests = TestCase.class.isAssignableFrom(type) || Arrays.stream(type.getMethods()).anyMatch(own -> own.isAnnotationPresent(Test.class));
        if (hasTests && !Modifier.isAbstract(type.getModifiers())) {
            Map<String, Integer> counts = new HashMap<>();
            for (Description test : leavesOf(Request.aClass(type).getRunner().getDescription())) {
                String name = test.getMethodName().split("\\[")[0];
                int number = counts.merge(name, 1, Integer::sum);
                tests.put(test, suite.idOf(type, name) + (name.equals(test.getMethodName()) ? "" : "[" + number + "]"));
            }
        }
        return tests;
    }

    private static List<Description> leavesOf(Description node) {
        return node.getMethodName() != null ? List.of(node) : node.getChildren().stream().flatMap(child -> leavesOf(child).stream()).toList();
    }

    private static final class Only extends Filter {
        private final Map<Description, String> tests;

        Only(Map<Description, String> tests) {
            this.tests = tests;
        }

        @Override
        public boolean shouldRun(Description node) {
            return leavesOf(node).stream().anyMatch(tests::containsKey);
        }

        @Override
        public String describe() {
            return "the tests that are asked for";
        }
    }

    private static final class Reporter extends RunListener {
        private final Map<Description, String> tests;
        private final List<String> ids;
        private final Suite suite;
        private Throwable thrown;

        Reporter(Map<Description, String> tests, List<String> ids, Suite suite) {
            this.tests = tests;
            this.ids = ids;
            this.suite = suite;
        }

        @Override
        public void testFailure(Failure failure) {
            if (!tests.containsKey(failure.getDescription())) {
                suite.endedTogether(ids, failure.getException());
            } else if (thrown == null) {
                thrown = failure.getException();
            }
        }

        @Override
        public void testAssumptionFailure(Failure failure) {
            testFailure(failure);
        }

        @Override
        public void testFinished(Description test) {
            Throwable first = thrown;
            thrown = null;
            if (tests.containsKey(test)) {
                suite.ended(tests.get(test), first == null, first);
            }
        }
    }
}

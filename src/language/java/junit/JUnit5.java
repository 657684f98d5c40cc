import grader_driver.Framework;
import grader_driver.Suite;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs Jupiter's tests through the JUnit Platform's launcher. */
public final class JUnit5 implements Framework {
    private static final String CASE = "/[test-template-invocation:#";

    private final Launcher launcher = LauncherFactory.create();
    /** Each test method, by its id. */
    private Map<String, TestIdentifier> methods;

    public JUnit5() {}

    @Override
    public List<Found> list(List<Class<?>> classes, Suite suite) {
        List<Found> found = new ArrayList<>();
        methods(classes, suite).forEach((id, test) -> {
            MethodSource source = (MethodSource) test.getSource().orElseThrow();
            String title = test.getDisplayName().startsWith(source.getMethodName() + "(") ? "" : test.getDisplayName();
            List<String> cases = test.getUniqueId().contains("[test-template:") ? casesOf(test) : List.of();
            for (int i = 0; i < cases.size(); i++) {
                found.add(new Found(id + "[" + (i + 1) + "]", title, cases.get(i), source.getJavaMethod()));
            }
            if (cases.isEmpty()) {
                found.add(new Found(id, title, "", source.getJavaMethod()));
            }
        });
        return found;
    }

    @Override
    public void run(List<Class<?>> classes, List<String> ids, Suite suite) {
        Map<String, String> byUniqueId = new LinkedHashMap<>();
        for (String id : ids) {
            String[] parts = id.split("[\\[\\]]");
            TestIdentifier method = methods(classes, suite).get(parts[0]);
            if (method != null) {
                byUniqueId.put(method.getUniqueId() + (parts.length > 1 ? CASE + parts[1] + "]" : ""), id);
            }
        }
        if (!byUniqueId.isEmpty()) {
            launcher.execute(request(byUniqueId.keySet().stream().map(DiscoverySelectors::selectUniqueId).toList()), new Reporter(byUniqueId, suite));
        }
    }

    /** A parameterised test's cases are known only once it runs. */
    private List<String> casesOf(TestIdentifier template) {
        List<String> titles = new ArrayList<>();
        launcher.execute(request(List.of(DiscoverySelectors.selectUniqueId(template.getUniqueId()))), new TestExecutionListener() {
            @Override
            public void dynamicTestRegistered(TestIdentifier test) {
                titles.add(test.getDisplayName().replaceFirst("^\\[\\d+\\] ", ""));
            }
        });
        return titles;
    }

    private Map<String, TestIdentifier> methods(List<Class<?>> classes, Suite suite) {
        if (methods == null) {
            TestPlan plan = launcher.discover(request(classes.stream().map(DiscoverySelectors::selectClass).toList()));
            methods = new LinkedHashMap<>();
            plan.getRoots().forEach(root -> gather(plan, root, suite));
        }
        return methods;
    }

    private void gather(TestPlan plan, TestIdentifier node, Suite suite) {
        if (node.getSource().orElse(null) instanceof MethodSource source) {
            String id = suite.idOf(source.getJavaClass(), source.getMethodName());
            while (methods.containsKey(id)) {
                id += "'";
            }
            methods.put(id, node);
        }
        // A class's own tests run before those of its nested classes.
        for (boolean isMethod : new boolean[] {true, false}) {
            for (TestIdentifier child : plan.getChildren(node)) {
                if (child.getSource().orElse(null) instanceof MethodSource == isMethod) {
                    gather(plan, child, suite);
                }
            }
        }
    }

    private static LauncherDiscoveryRequest request(List<? extends DiscoverySelector> selectors) {
        return LauncherDiscoveryRequestBuilder.request().selectors(selectors).filters(EngineFilter.includeEngines("junit-jupiter")).build();
    }

    private static final class Reporter implements TestExecutionListener {
        private final Map<String, String> ids;
        private final Suite suite;
        /** The first failure among the dynamic tests of the factory that is running. */
        private Throwable inner;

        Reporter(Map<String, String> ids, Suite suite) {
            this.ids = ids;
            this.suite = suite;
        }

        @Override
        public void executionSkipped(TestIdentifier test, String reason) {
            suite.endedTogether(within(test), null);
        }

        @Override
        public void executionFinished(TestIdentifier test, TestExecutionResult result) {
            Throwable thrown = result.getThrowable().orElse(null);
            String id = ids.get(test.getUniqueId());
            if (id != null) {
                Throwable first = inner == null ? thrown : inner;
                inner = null;
                suite.ended(id, first == null, first);
            } else if (test.getUniqueId().contains("[dynamic-")) {
                inner = inner == null ? thrown : inner;
            } else {
                suite.endedTogether(within(test), thrown);
            }
        }

        private List<String> within(TestIdentifier container) {
            return ids.keySet().stream().filter(own -> own.startsWith(container.getUniqueId())).map(ids::get).toList();
        }
    }
}

package grader_driver;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The adapter for a manifest's signatures. A call names the method and brings its arguments. */
final class GeneralAdapter implements Answerer {
    private final Surroundings surroundings;
    /** The object that was made last, and the one before it. */
    private Object object;

    private Object earlier;

    GeneralAdapter(Surroundings surroundings) {
        this.surroundings = surroundings;
    }

    @Override
    public void answer(Call call, Student student) throws Throwable {
        if (call.name().equals("begin")) {
            student.forgetStatics();
            return;
        }
        String[] name = call.text("name").split("\\.", 2);
        List<?> given = (List<?>) call.input.get("arguments");
        Fit.student = student;
        try {
            call.reply("result", switch (call.text("kind")) {
                case "program" -> run(call, student, name[0], (String) given.get(0));
                case "constructor" -> make(student.type(name[0]), given);
                default -> invoke(call, student.type(name[0]), name[1], given);
            });
        } catch (InvocationTargetException thrown) {
            if (!is(call, "catches") || !(thrown.getCause() instanceof Exception)) {
                throw thrown;
            }
            call.reply("result", Map.of("error", kinds(thrown.getCause())));
        }
    }

    /** A static {@code Scanner} would hold on to the last run's input, so the classes are loaded afresh. */
    private String run(Call call, Student student, String owner, String input) throws Throwable {
        student.reload();
        MainRun run = new MainRun(student.type(owner), input, is(call, "ignores_prompts"));
        call.reply("reads", run.reads());
        call.reply("is_spent", !surroundings.areUntouched());
        return run.output();
    }

    private Object make(Class<?> type, List<?> given) throws ReflectiveOperationException {
        earlier = object;
        object = null;
        Fit fit = Fit.best(List.of(type.getDeclaredConstructors()), given);
        if (fit == null) {
            throw Stop.missing("`" + type.getSimpleName() + "` has no constructor that takes " + wanted(given));
        }
        object = ((Constructor<?>) fit.executable()).newInstance(fit.arguments());
        return null;
    }

    private Object invoke(Call call, Class<?> type, String name, List<?> given) throws ReflectiveOperationException {
        List<Executable> named = new ArrayList<>();
        for (Class<?> owner = type; owner != null && owner != Object.class; owner = owner.getSuperclass()) {
            for (Method method : owner == type ? type.getMethods() : new Method[0]) {
                if (method.isDefault() && method.getName().equals(name)) {
                    named.add(method);
                }
            }
            for (Method method : owner.getDeclaredMethods()) {
                if (method.getName().equals(name) && !method.isBridge()) {
                    named.add(method);
                }
            }
        }
        Fit fit = Fit.best(named, given);
        if (fit == null) {
            throw Stop.missing("`" + type.getSimpleName() + "` has no method `" + name + "` that takes " + wanted(given));
        }
        Method method = (Method) fit.executable();
        Object receiver = !call.text("kind").equals("method") ? Members.receiver(type, method)
                : is(call, "is_on_earlier") ? earlier : object;
        if (is(call, "prints")) {
            return printed(method, receiver, fit.arguments());
        }
        Object result = method.invoke(receiver, fit.arguments());
        return Plain.written(call.input.get("changes") instanceof Long index ? fit.arguments()[index.intValue()] : result);
    }

    private static String printed(Method method, Object receiver, Object[] arguments) throws ReflectiveOperationException {
        Capture printed = Capture.begin();
        try {
            method.invoke(receiver, arguments);
        } finally {
            printed.end();
        }
        return printed.text();
    }

    private static boolean is(Call call, String setting) {
        return Boolean.TRUE.equals(call.input.get(setting));
    }

    private static String wanted(List<?> given) {
        String count = given.size() == 1 ? "this argument" : "these " + given.size() + " arguments";
        return (given.isEmpty() ? "nothing" : count) + ". Keep the starter's name and parameters.";
    }

    private static List<String> kinds(Throwable thrown) {
        List<String> kinds = new ArrayList<>();
        for (Class<?> kind = thrown.getClass(); kind != Throwable.class; kind = kind.getSuperclass()) {
            kinds.add(kind.getSimpleName());
        }
        return kinds;
    }
}

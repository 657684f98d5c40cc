package grader_driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** Compiles sources that arrive on a pipe, and stays warm for the next. It writes no file. */
public final class Compiler {
    /** Concatenation by {@code invokedynamic} would cost a short run most of its time. */
    private static final List<String> OPTIONS = List.of(
            "-proc:none", "-implicit:none", "-g", "-nowarn", "-Xlint:none", "-XDstringConcat=inline",
            "-Xmaxerrs", "2000");

    private Compiler() {}

    /** Each request holds {@code sources}, a list of {@code [file name, text]}, and perhaps a {@code jar}. */
    public static void main(String[] arguments) throws IOException, URISyntaxException {
        Protocol.takeStandardStreams();
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        StandardJavaFileManager files = javac.getStandardFileManager(null, Locale.ROOT, UTF_8);
        files.setLocation(StandardLocation.SOURCE_PATH, List.of());
        List<File> driver = List.of(new File(System.getProperty("java.class.path")));
        Object jar = null;
        for (String line = Protocol.receive(); line != null; line = Protocol.receive()) {
            List<Source> sources = new ArrayList<>();
            Map<?, ?> request = (Map<?, ?>) Json.read(line);
            if (!Objects.equals(jar, request.get("jar"))) {
                jar = request.get("jar");
                List<File> path = new ArrayList<>(driver);
                path.addAll(jar == null ? List.of() : List.of(new File((String) jar)));
                files.setLocation(StandardLocation.CLASS_PATH, path);
            }
            for (Object file : (List<?>) request.get("sources")) {
                sources.add(new Source((List<?>) file, sources.size()));
            }
            compile(javac, new InMemory(files), sources);
        }
    }

    private static void compile(JavaCompiler javac, InMemory files, List<Source> sources) {
        DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
        boolean isBuilt = sources.isEmpty() || javac.getTask(new StringWriter(), files, found, OPTIONS, null, sources).call();
        List<Object> errors = new ArrayList<>();
        for (Diagnostic<? extends JavaFileObject> error : found.getDiagnostics()) {
            if (error.getKind() == Diagnostic.Kind.ERROR && error.getSource() instanceof Source source) {
                long offset = Math.max(error.getPosition(), 0);
                errors.add(Map.of("file", source.index, "offset", offset, "message", error.getMessage(Locale.ROOT)));
            }
        }
        if (isBuilt) {
            Protocol.send("classes", files.classes);
        } else {
            Protocol.send("errors", errors);
        }
    }

    private static final class Source extends SimpleJavaFileObject {
        private final int index;
        private final String text;

        Source(List<?> file, int index) throws URISyntaxException {
            super(new URI("source", null, "/" + index + "/" + file.get(0), null), Kind.SOURCE);
            this.index = index;
            text = (String) file.get(1);
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return text;
        }

        /** A public class may be in a file of any name. */
        @Override
        public boolean isNameCompatible(String name, Kind kind) {
            return !name.endsWith("-info");
        }
    }

    private static final class InMemory extends ForwardingJavaFileManager<JavaFileManager> {
        private final Map<String, String> classes = new TreeMap<>();

        InMemory(JavaFileManager files) {
            super(files);
        }

        @Override
        public boolean contains(Location location, FileObject file) throws IOException {
            return file instanceof Source || super.contains(location, file);
        }

        @Override
        public JavaFileObject getJavaFileForOutput(Location place, String name, JavaFileObject.Kind kind, FileObject from) {
            return new SimpleJavaFileObject(URI.create("class:///"), kind) {
                @Override
                public OutputStream openOutputStream() {
                    return new ByteArrayOutputStream() {
                        @Override
                        public void close() {
                            classes.put(name, Base64.getEncoder().encodeToString(toByteArray()));
                        }
                    };
                }
            };
        }
    }
}

package grader_driver;

import java.io.File;
import java.net.MalformedURLException;
import java.net.URL;
import java.util.Base64;
import java.util.Map;
import java.util.TreeMap;

/** The classes that one run of {@link Compiler} made, which can be loaded any number of times. */
final class Classes {
    final Map<String, byte[]> bytes = new TreeMap<>();

    Classes(Map<?, ?> compiled) {
        for (Map.Entry<?, ?> entry : compiled.entrySet()) {
            bytes.put((String) entry.getKey(), Base64.getDecoder().decode((String) entry.getValue()));
        }
    }

    ClassLoader load(String loaderName) {
        return new ClassLoader(loaderName, ClassLoader.getSystemClassLoader()) {
            /** Data files lie in the working folder. */
            @Override
            protected URL findResource(String name) {
                File file = new File(name);
                try {
                    return file.exists() ? file.toURI().toURL() : null;
                } catch (MalformedURLException unusable) {
                    return null;
                }
            }

            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                byte[] own = bytes.get(name);
                if (own == null) {
                    return super.loadClass(name, resolve);
                }
                Class<?> loaded = findLoadedClass(name);
                return loaded != null ? loaded : defineClass(name, own, 0, own.length);
            }
        };
    }
}

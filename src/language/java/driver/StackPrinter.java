package grader_driver;

import java.util.Map;

/** Says where the student's code is, when the grader stops it for taking too long. */
final class StackPrinter extends Thread {
    @Override
    public void run() {
        String found = "";
        for (Map.Entry<Thread, StackTraceElement[]> thread : getAllStackTraces().entrySet()) {
            StringBuilder frames = new StringBuilder();
            for (StackTraceElement frame : thread.getValue()) {
                if (frame.getClassName().equals("java.lang.Runtime")) {
                    // The code has ended the program itself.
                    return;
                } else if (Student.LOADER.equals(frame.getClassLoaderName())) {
                    frames.append("\n(" + frame.getFileName() + ":" + frame.getLineNumber() + ")");
                }
            }
            if (frames.length() > 0 && (found.isEmpty() || thread.getKey().getState() == State.RUNNABLE)) {
                found = frames.toString();
            }
        }
        Protocol.tell(found);
    }
}

package grader_driver;

import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Where a student's own randomness comes from, so that it follows the seed. */
public final class Seeded extends Random {
    private static final long serialVersionUID = 1;

    private static long state;
    private static long clock;
    private static final Seeded SHARED = new Seeded();

    public Seeded() {
        super(seed());
    }

    static void reseed(long seed) {
        state = seed;
        SHARED.setSeed(seed());
        clock = seed() >>> 23;
    }

    /** SplitMix64. Seeds that are close together would give {@code Random} close first draws. */
    public static long seed() {
        long mixed = state += 0x9e3779b97f4a7c15L;
        mixed = (mixed ^ mixed >>> 30) * 0xbf58476d1ce4e5b9L;
        mixed = (mixed ^ mixed >>> 27) * 0x94d049bb133111ebL;
        return mixed ^ mixed >>> 31;
    }

    /** A clock that only goes forwards, for code that seeds itself with the time. */
    public static long clock() {
        return clock += 1 + (seed() >>> 44);
    }

    public static Seeded current() {
        return SHARED;
    }

    public static double random() {
        return SHARED.nextDouble();
    }

    public static void shuffle(List<?> list) {
        Collections.shuffle(list, SHARED);
    }
}

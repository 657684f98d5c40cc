/** The original lab's jump, over the middle hole. */
public class Jump {
    private final int start;
    private final int middle;
    private final int end;

    public Jump(int start, int middle, int end) {
        this.start = start;
        this.middle = middle;
        this.end = end;
    }

    public int getStart() {
        return start;
    }

    public int getEnd() {
        return end;
    }

    public boolean isValidJump(Pegs pegs) {
        return pegs.getPeg(start) != null && pegs.getPeg(middle) != null && pegs.getPeg(end) == null;
    }

    /** Takes the jump if it is valid, and says whether it was. */
    public boolean jump(Pegs pegs) {
        if (!isValidJump(pegs)) {
            return false;
        }
        pegs.getPeg(middle).setLocation(-1);
        pegs.getPeg(start).setLocation(end);
        return true;
    }
}

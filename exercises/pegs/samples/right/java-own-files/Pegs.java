// One file for each class, a renamed state field, and a move method that the states share through Pegs.
public class Pegs extends Board {
    private PegState current;

    public Pegs() {
        this(13);
    }

    public Pegs(int open) {
        resetBoard(open);
        current = new PegFirstClickState(this);
    }

    public void mouseClicked(int x, int y) {
        current.mouseClicked(x, y);
    }

    void move(int from, int to) {
        jump(from, to);
        current = hasJumps() ? new PegFirstClickState(this) : new PegGameOverState(this);
    }

    public PegState getState() {
        return current;
    }

    public void setState(PegState state) {
        current = state;
    }
}

/** The game: a board, and the state that it is in. */
public class Pegs extends Board {
    private PegState state;

    public Pegs() {
        this(13);
    }

    /** A new game, with a peg in every hole but `open`. */
    public Pegs(int open) {
        resetBoard(open);
        // TODO: set the state that a game starts in
    }

    public void mouseClicked(int x, int y) {
        // TODO: hand the click to the current state
    }

    public PegState getState() {
        return state;
    }

    public void setState(PegState state) {
        this.state = state;
    }
}

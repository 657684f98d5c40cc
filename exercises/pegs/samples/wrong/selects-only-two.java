// Only a peg with exactly two jumps is selected.
import java.util.List;

public class Pegs extends Board {
    private PegState state;

    public Pegs() {
        this(13);
    }

    public Pegs(int open) {
        resetBoard(open);
        state = new PegFirstClickState(this);
    }

    public void mouseClicked(int x, int y) {
        state.mouseClicked(x, y);
    }

    public PegState getState() {
        return state;
    }

    public void setState(PegState state) {
        this.state = state;
    }
}

class PegFirstClickState implements PegState {
    private final Pegs pegs;

    PegFirstClickState(Pegs pegs) {
        this.pegs = pegs;
    }

    public void mouseClicked(int x, int y) {
        int peg = pegs.findSelectedPeg(x, y);
        if (peg == -1) return;
        List<Integer> landings = pegs.getPossibleJumps(peg);
        if (landings.size() == 1) {
            pegs.jump(peg, landings.get(0));
            if (!pegs.hasJumps()) pegs.setState(new PegGameOverState(pegs));
        } else if (landings.size() == 2) {
            pegs.setState(new PegSecondClickState(pegs, peg));
        }
    }
}

// Pegs has the logic of the first click, and passes on only the clicks of the other two states.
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
        if (state instanceof PegSecondClickState || state instanceof PegGameOverState) {
            state.mouseClicked(x, y);
            return;
        }
        int peg = findSelectedPeg(x, y);
        if (peg == -1) return;
        List<Integer> landings = getPossibleJumps(peg);
        if (landings.size() == 1) {
            jump(peg, landings.get(0));
            if (!hasJumps()) setState(new PegGameOverState(this));
        } else if (landings.size() > 1) {
            setState(new PegSecondClickState(this, peg));
        }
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
        pegs.mouseClicked(x, y);
    }
}

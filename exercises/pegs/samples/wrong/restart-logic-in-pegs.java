// Pegs asks whether the game is over and restarts it itself, and filters the clicks that miss the holes.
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
        if (findSelectedPeg(x, y) == -1 && findSelectedSlot(x, y) == -1) return;
        if (state instanceof PegGameOverState) {
            int slot = findSelectedSlot(x, y);
            if (slot != -1) {
                resetBoard(slot);
                setState(new PegFirstClickState(this));
            }
        } else {
            state.mouseClicked(x, y);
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
        int peg = pegs.findSelectedPeg(x, y);
        if (peg == -1) return;
        List<Integer> landings = pegs.getPossibleJumps(peg);
        if (landings.size() == 1) {
            pegs.jump(peg, landings.get(0));
            if (!pegs.hasJumps()) pegs.setState(new PegGameOverState(pegs));
        } else if (landings.size() > 1) {
            pegs.setState(new PegSecondClickState(pegs, peg));
        }
    }
}

class PegSecondClickState implements PegState {
    private final Pegs pegs;
    private final int selected;

    PegSecondClickState(Pegs pegs, int selected) {
        this.pegs = pegs;
        this.selected = selected;
    }

    public void mouseClicked(int x, int y) {
        int slot = pegs.findSelectedSlot(x, y);
        if (pegs.getPossibleJumps(selected).contains(slot)) {
            pegs.jump(selected, slot);
            pegs.setState(pegs.hasJumps() ? new PegFirstClickState(pegs) : new PegGameOverState(pegs));
        }
    }
}

class PegGameOverState implements PegState {
    private final Pegs pegs;

    PegGameOverState(Pegs pegs) {
        this.pegs = pegs;
    }

    public void mouseClicked(int x, int y) {
        int slot = pegs.findSelectedSlot(x, y);
        if (slot != -1) {
            pegs.resetBoard(slot);
            pegs.setState(new PegFirstClickState(pegs));
        }
    }
}

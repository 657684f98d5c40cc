// Pegs has a field for each state, reuses them, and keeps the selected peg itself.
import java.util.List;

public class Pegs extends Board {
    final PegState firstClick = new PegFirstClickState(this);
    final PegState secondClick = new PegSecondClickState(this);
    final PegState gameOver = new PegGameOverState(this);
    int selected = -1;
    private PegState state;

    public Pegs() {
        this(13);
    }

    public Pegs(int open) {
        resetBoard(open);
        state = firstClick;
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
            if (!pegs.hasJumps()) pegs.setState(pegs.gameOver);
        } else if (landings.size() > 1) {
            pegs.selected = peg;
            pegs.setState(pegs.secondClick);
        }
    }
}

class PegSecondClickState implements PegState {
    private final Pegs pegs;

    PegSecondClickState(Pegs pegs) {
        this.pegs = pegs;
    }

    public void mouseClicked(int x, int y) {
        int slot = pegs.findSelectedSlot(x, y);
        if (pegs.getPossibleJumps(pegs.selected).contains(slot)) {
            pegs.jump(pegs.selected, slot);
            pegs.setState(pegs.hasJumps() ? pegs.firstClick : pegs.gameOver);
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
            pegs.setState(pegs.firstClick);
        }
    }
}

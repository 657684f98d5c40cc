// PegState is an abstract class that holds the Pegs and a shared move, and the field is named current.
import java.util.List;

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

    public PegState getState() {
        return current;
    }

    public void setState(PegState state) {
        current = state;
    }
}

abstract class PegState {
    protected final Pegs pegs;

    PegState(Pegs pegs) {
        this.pegs = pegs;
    }

    public abstract void mouseClicked(int x, int y);

    protected void move(int from, int to) {
        pegs.jump(from, to);
        pegs.setState(pegs.hasJumps() ? new PegFirstClickState(pegs) : new PegGameOverState(pegs));
    }
}

class PegFirstClickState extends PegState {
    PegFirstClickState(Pegs pegs) {
        super(pegs);
    }

    public void mouseClicked(int x, int y) {
        int peg = pegs.findSelectedPeg(x, y);
        if (peg == -1) return;
        List<Integer> landings = pegs.getPossibleJumps(peg);
        if (landings.size() == 1) move(peg, landings.get(0));
        if (landings.size() > 1) pegs.setState(new PegSecondClickState(pegs, peg));
    }
}

class PegSecondClickState extends PegState {
    private final int selected;

    PegSecondClickState(Pegs pegs, int selected) {
        super(pegs);
        this.selected = selected;
    }

    public void mouseClicked(int x, int y) {
        for (int landing : pegs.getPossibleJumps(selected)) {
            if (landing == pegs.findSelectedSlot(x, y)) move(selected, landing);
        }
    }
}

class PegGameOverState extends PegState {
    PegGameOverState(Pegs pegs) {
        super(pegs);
    }

    public void mouseClicked(int x, int y) {
        int slot = pegs.findSelectedSlot(x, y);
        if (slot != -1) {
            pegs.resetBoard(slot);
            pegs.setState(new PegFirstClickState(pegs));
        }
    }
}

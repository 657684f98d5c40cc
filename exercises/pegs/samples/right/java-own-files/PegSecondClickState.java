// One file for each class, a renamed state field, and a move method that the states share through Pegs.
class PegSecondClickState implements PegState {
    private final Pegs pegs;
    private final int selected;

    PegSecondClickState(Pegs pegs, int selected) {
        this.pegs = pegs;
        this.selected = selected;
    }

    public void mouseClicked(int x, int y) {
        for (int landing : pegs.getPossibleJumps(selected)) {
            if (landing == pegs.findSelectedSlot(x, y)) pegs.move(selected, landing);
        }
    }
}

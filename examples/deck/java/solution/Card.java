/** A rank from 1 to 13, and a suit such as "hearts". */
public record Card(int rank, String suit) {}

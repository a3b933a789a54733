package dev.daybits.keys;

import java.time.LocalDate;

/**
 * Where a user's bits are: an offset in their home or in the first lane. It never changes.
 *
 */
public record Place(Address address, Lane lane, int offset, Kind kind) {
    public enum Kind {
        ALONE,
        /** Their page has the offsets around it, though some of its ids may stand alone. */
        IN_PAGE,
        /** None of its ids does. */
        IN_WHOLE_PAGE
    }

    public boolean inPage() {
        return kind != Kind.ALONE;
    }

    /** The place of the page's first id, were that in it. */
    public Place firstOfPage() {
        return new Place(new Address(address.home(), address.entry(), 0), lane, offset - address.within(), kind);
    }

    public int block() {
        return PieceSize.BLOCK.piece(offset());
    }

    public int bit() {
        return PieceSize.BLOCK.bit(offset());
    }

    public int sheet() {
        return PieceSize.SHEET.piece(offset());
    }

    /** The first bit of the user's word in a calendar sheet. */
    public int word() {
        return PieceSize.SHEET.bit(offset());
    }

    public int calendarBit(LocalDate date) {
        return word() + date.getDayOfMonth() - 1;
    }
}

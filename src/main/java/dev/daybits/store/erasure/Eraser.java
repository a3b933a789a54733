package dev.daybits.store.erasure;

import dev.daybits.keys.ActivityTable;
import dev.daybits.keys.Address;
import dev.daybits.keys.Lane;
import dev.daybits.keys.LaneKeys;
import dev.daybits.keys.Piece;
import dev.daybits.keys.PieceSize;
import dev.daybits.keys.Place;
import dev.daybits.model.Activity;
import dev.daybits.model.Property;
import dev.daybits.model.UserId;
import dev.daybits.model.sets.Bitmap;
import dev.daybits.model.time.Unit;
import dev.daybits.store.kept.Shelves;
import dev.daybits.store.lanes.Catalog;
import dev.daybits.store.lanes.DropJob;
import dev.daybits.store.lanes.Gone;
import dev.daybits.store.lanes.Lanes;
import dev.daybits.store.lanes.Manifests;
import dev.daybits.store.lanes.Outdated;
import dev.daybits.store.redis.Chunks;
import dev.daybits.store.streaks.Standings;
import dev.daybits.store.users.Places;
import dev.daybits.store.users.Presence;
import jakarta.inject.Singleton;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * An id that stands alone is deleted first, so that no write can reach its place again, and its bits are cleared afterwards. An id in a page keeps its place, so a write that races with its erasure is cleared or kept, but always whole. Its methods
 * block, and work on a full Redis.
 */
@Singleton
public class Eraser {
    /** A month is 32 pieces, so one script takes a millisecond or two. */
    private static final int MONTHS_PER_SCRIPT = 12;

    private static final int PIECES_PER_SCRIPT = 400;

    private record Month(Activity activity, YearMonth month) {}

    private final Lanes lanes;
    private final Manifests manifests;
    private final Places places;
    private final Presence presence;
    private final Catalog catalog;
    private final Standings standings;

    Eraser(Lanes lanes, Manifests manifests, Places places, Presence presence, Catalog catalog, Standings standings) {
        this.lanes = lanes;
        this.manifests = manifests;
        this.places = places;
        this.presence = presence;
        this.catalog = catalog;
        this.standings = standings;
    }

    /** Says whether there was anything to erase. */
    public boolean erase(UserId user) {
        Address address = Address.of(user);
        Optional<Place> place = Lanes.await(places.find(address));
        // Without a place, an erasure of theirs may have been cut short in either lane.
        List<Lane> asked = place.map(found -> List.of(found.lane()))
                .orElse(Stream.of(Lane.FIRST, address.home()).distinct().toList());
        boolean hadId = false;
        for (Lane lane : asked) {
            hadId |= retire(lanes.of(lane), Optional.of(address));
        }
        return place.filter(Place::inPage)
                .map(found -> sweep(lanes.of(found.lane()), found.offset()))
                .orElse(hadId);
    }

    /** Ends the erasures that were cut short in a lane. */
    public void finish(LaneKeys lane) {
        retire(lane, Optional.empty());
    }

    private boolean retire(LaneKeys lane, Optional<Address> id) {
        RetireJob.Retired retired = lanes.await(new RetireJob(lane, id, List.of()));
        if (!retired.offsets().isEmpty()) {
            retired.offsets().forEach(offset -> sweep(lane, offset));
            lanes.await(new RetireJob(lane, Optional.empty(), retired.offsets()));
        }
        return retired.hadId();
    }

    /** The manifest also knows activities and flags that are no longer configured. */
    private boolean sweep(LaneKeys lane, int offset) {
        int block = PieceSize.BLOCK.piece(offset);
        var months = new LinkedHashSet<Month>();
        var others = new LinkedHashSet<Piece>();
        var properties = new LinkedHashSet<>(catalog.properties());
        Set<String> listings = Lanes.await(manifests.listings(lane));
        Manifests.pieces(listings)
                .filter(piece -> piece.holds(offset) && !(piece instanceof Piece.Standings))
                .forEach(piece -> {
                    if (piece instanceof Piece.Calendar calendar) {
                        months.add(new Month(calendar.activity(), calendar.month()));
                    } else if (piece instanceof Piece.Block bits && bits.bitmap() instanceof Bitmap.Day day) {
                        months.add(new Month(day.activity(), YearMonth.from(day.date())));
                    } else if (piece.owner().orElse(null) instanceof Property property) {
                        properties.add(property);
                    } else {
                        others.add(piece);
                    }
                });
        // Expiry can move a bit from a day to "earlier" at any time, so that is cleared after the days.
        months.forEach(month -> others.add(new Piece.Block(new Bitmap.Earlier(month.activity()), block)));
        presence.stored().forEach(bitmap -> others.add(new Piece.Block(bitmap, block)));

        var steps = new ArrayList<List<Piece>>();
        Chunks.of(List.copyOf(months), MONTHS_PER_SCRIPT)
                .forEach(some -> steps.add(
                        some.stream().flatMap(month -> whole(month, offset)).toList()));
        steps.addAll(Chunks.of(List.copyOf(others), PIECES_PER_SCRIPT));
        // All slices go at once, even those made since the manifest was read: some of them would spell another value.
        steps.add(properties.stream()
                .flatMap(property -> Bitmap.Slice.of(property, Property.MAX_DIGITS).stream())
                .<Piece>map(slice -> new Piece.Block(slice, block))
                .toList());
        boolean changed = false;
        for (List<Piece> pieces : steps) {
            changed |= Lanes.await(
                    Outdated.retried(() -> lanes.run(new EraseJob(lane, catalog.current(), offset, pieces))));
        }
        // No query would read what was kept of them, but it must not stay either.
        List<String> kept = listings.stream()
                .map(ActivityTable::parse)
                .flatMap(Optional::stream)
                .filter(table -> table.kind() == ActivityTable.Kind.LEDGER)
                .flatMap(table -> Shelves.keys(lane, table.activity(), block).stream())
                .toList();
        for (List<String> keys : Chunks.of(kept, PIECES_PER_SCRIPT)) {
            Lanes.await(Outdated.retried(() -> lanes.run(new DropJob(lane, catalog.current(), keys))));
        }
        try {
            standings.settle(List.of(lane.lane()), catalog.current().rules());
        } catch (Gone lost) {
            // The user stays pending, so no board answers until the loss is dealt with and they are walked again.
        }
        return changed;
    }

    /** A calendar goes with all its days, even those made since the manifest was read, or they would disagree. */
    private static Stream<Piece> whole(Month month, int offset) {
        return Stream.concat(
                Stream.of(new Piece.Calendar(month.activity(), month.month(), PieceSize.SHEET.piece(offset))),
                Unit.MONTH.period(month.month().atDay(1)).dates().stream()
                        .map(date -> new Piece.Block(
                                new Bitmap.Day(month.activity(), date), PieceSize.BLOCK.piece(offset))));
    }
}

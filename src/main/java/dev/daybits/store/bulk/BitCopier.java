package dev.daybits.store.bulk;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.daybits.keys.Address;
import dev.daybits.keys.LaneKeys;
import dev.daybits.keys.Place;
import dev.daybits.keys.Span;
import dev.daybits.model.Activity;
import dev.daybits.model.Refusal;
import dev.daybits.model.UserId;
import dev.daybits.model.sets.Bitmap;
import dev.daybits.store.days.Ledger;
import dev.daybits.store.days.Ledgers;
import dev.daybits.store.holdings.Holdings;
import dev.daybits.store.lanes.Catalog;
import dev.daybits.store.lanes.Gone;
import dev.daybits.store.lanes.Lanes;
import dev.daybits.store.lanes.Outdated;
import dev.daybits.store.users.Places;
import jakarta.inject.Singleton;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;

/** Gives a user the days and flags of another. It is safe to repeat. */
@Singleton
public class BitCopier {
    private final Lanes lanes;
    private final Places places;
    private final Catalog catalog;
    private final Ledgers ledgers;

    BitCopier(Lanes lanes, Places places, Catalog catalog, Ledgers ledgers) {
        this.lanes = lanes;
        this.places = places;
        this.catalog = catalog;
        this.ledgers = ledgers;
    }

    /** Blocks, and leaves the user's standings pending. */
    public void copy(Holdings held, UserId into) {
        Address address = Address.of(into);
        if (held.flags().isEmpty() && held.earlier().isEmpty() && held.days().isEmpty()) {
            return;
        }
        LaneKeys lane = Lanes.await(places.claim(address, List.of())).lane();
        Map<Activity, LocalDate> folded = held.days().keySet().stream()
                .collect(toMap(
                        activity -> activity,
                        activity ->
                                ledgers.mark(lane, activity, Ledger.Mark.FOLDED).orElse(LocalDate.MIN)));
        try {
            Lanes.await(places.write(
                    List.of(address),
                    Places.NOBODY,
                    claimed -> jobs(held, requireNonNull(claimed.get(address)), folded)));
        } catch (Gone gone) {
            throw gone.code() == Refusal.Code.DAY_EXPIRED ? new Outdated() : gone;
        }
    }

    private List<SetJob> jobs(Holdings held, Place place, Map<Activity, LocalDate> folded) {
        // A closed day still has its bitmap, from which the other user is about to be erased.
        var jobs = new SetJobs(lanes, catalog.current(), Ledger.Mark.FOLDED);
        held.flags().forEach(flag -> jobs.next(place).add(place, new Bitmap.Flagged(flag)));
        held.earlier().forEach(activity -> jobs.next(place).add(place, new Bitmap.Earlier(activity)));
        held.days()
                .forEach((activity, days) -> days.dates().forEach(date -> {
                    SetJob job = jobs.next(place);
                    var day = new Bitmap.Day(activity, date);
                    job.add(place, date.isAfter(folded.get(activity)) ? day : new Bitmap.Earlier(activity));
                    job.addToCalendar(place, day, Span.of(place));
                }));
        return jobs.all();
    }
}

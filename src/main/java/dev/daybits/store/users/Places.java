package dev.daybits.store.users;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;

import dev.daybits.keys.Address;
import dev.daybits.keys.Lane;
import dev.daybits.keys.LaneKeys;
import dev.daybits.keys.Place;
import dev.daybits.model.Activity;
import dev.daybits.store.lanes.Job;
import dev.daybits.store.lanes.Lanes;
import dev.daybits.store.lanes.Outdated;
import dev.daybits.store.redis.Chunks;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds users' places, and hands out new ones. A new user is offered to the first lane, and goes home only if that has
 * no more room, which it never has again. So nobody gets a place in both.
 */
@Singleton
public class Places {
    /** The field of a lane's offsets that says some user there has a clock. Most calls then need not look for one. */
    public static final String HAS_CLOCKS = "clocks";

    /** For a write in which nobody is known to be {@link #homebound}. */
    public static final Predicate<Address> NOBODY = unused -> false;

    /** Bounds how long one script holds Redis. */
    private static final int ENTRIES_PER_SCRIPT = 430;

    /** Fewer text ids are looked up sooner than a full first lane is read. */
    private static final int MANY_IDS = 4_096;

    /** The lane and its layout are the user's, or any if they have no place. */
    public record Found(LaneKeys lane, Optional<Place> place, Layout layout) {}

    private final Guesses guesses = new Guesses();
    private final Layouts layouts = new Layouts();
    private final Lanes lanes;

    /** Decides only which lane is asked first. */
    private volatile boolean firstTakesAll = true;

    /** Whether the other lanes were found empty since the first last said that it had no room. */
    private volatile boolean othersEmpty;

    Places(Lanes lanes) {
        this.lanes = lanes;
    }

    /** As last seen, with no round trip. It is only for a script that checks the place, and the layout if it matters. */
    public Optional<Found> guess(Address address, List<Activity> calendars) {
        return guesses.of(address)
                .flatMap(place -> layouts.of(place.lane(), calendars)
                        .map(layout -> new Found(lanes.of(place.lane()), Optional.of(place), layout)));
    }

    public void forgetGuess(Place place) {
        guesses.forget(place);
    }

    /** Stores nothing. */
    public Uni<Optional<Place>> find(Address address) {
        return find(address, List.of()).map(Found::place);
    }

    /** Also gives the lane's layout, with the months of some activities, in the same round trip. */
    public Uni<Found> find(Address address, List<Activity> calendars) {
        return locate(List.of(List.of(address)), false, calendars).map(asked -> found(address, asked));
    }

    /** The places of those that have one. */
    public Uni<List<Place>> findAll(List<Address> ofOneHome) {
        return locateAll(ofOneHome, false, NOBODY)
                .map(places -> ofOneHome.stream()
                        .map(places::get)
                        .filter(Objects::nonNull)
                        .toList());
    }

    public Uni<Layout> layout(LaneKeys lane, List<Activity> calendars) {
        return ask(lane.lane(), List.of(), false, PlaceJob.Others.UNKNOWN, calendars)
                .map(PlaceJob.Located::layout);
    }

    /** The place is new if the user had none. */
    public Uni<Found> claim(Address address, List<Activity> calendars) {
        return locate(List.of(List.of(address)), true, calendars).map(asked -> found(address, asked));
    }

    /**
     * Tells which of a large write's ids need not be offered to the first lane, as it had no room and then lacked them.
     * It may miss any. Blocks.
     */
    public Predicate<Address> homebound(Stream<Address> ids) {
        long textIds = ids.filter(id -> !id.isPaged()).count();
        if (textIds < MANY_IDS
                || Lanes.await(ask(Lane.FIRST, List.of(), false, PlaceJob.Others.UNKNOWN, List.of()))
                        .takesAll()) {
            return NOBODY;
        }
        return Residents.read(lanes, lanes.of(Lane.FIRST), textIds)
                .<Predicate<Address>>map(residents -> residents::lack)
                .orElse(NOBODY);
    }

    /** Claims places, runs the jobs that are planned for them in turn, and adds up how many bits those flipped. */
    public Uni<Long> write(
            List<Address> ofOneHome,
            Predicate<Address> homebound,
            Function<Map<Address, Place>, List<? extends Job<Long>>> plan) {
        return write(ofOneHome, homebound, List::of, plan);
    }

    /** The same for the pages that start at some addresses. The plan gets a place in each, and all that stand alone. */
    public Uni<Long> writePages(
            List<Address> ofOneHome, Function<Map<Address, Place>, List<? extends Job<Long>>> plan) {
        return guessPages(ofOneHome)
                .chain(() -> write(
                        ofOneHome,
                        NOBODY,
                        first -> IntStream.range(0, PlaceJob.CROWD)
                                .mapToObj(within -> new Address(first.home(), first.entry(), within))
                                .toList(),
                        plan));
    }

    /** A large store has more pages than an instance remembers. Most are whole and at home, where one command finds them. */
    private Uni<Void> guessPages(List<Address> ofOneHome) {
        List<Address> unknown =
                ofOneHome.stream().filter(first -> guesses.of(first).isEmpty()).toList();
        if (unknown.isEmpty()) {
            return Uni.createFrom().voidItem();
        }
        Lane home = unknown.get(0).home();
        return lanes.fields(
                        List.of(lanes.of(home)),
                        LaneKeys::offsets,
                        unknown.stream().map(Address::entry).toList())
                .invoke(found -> IntStream.range(0, unknown.size())
                        .forEach(i -> Optional.ofNullable(found.get(0).get(i + 1))
                                .ifPresent(start -> guesses.remember(
                                        new Place(unknown.get(i), home, start.toInteger(), Place.Kind.IN_WHOLE_PAGE)))))
                .replaceWithVoid();
    }

    private Uni<Long> write(
            List<Address> ofOneHome,
            Predicate<Address> homebound,
            Function<Address, List<Address>> lookedUpAs,
            Function<Map<Address, Place>, List<? extends Job<Long>>> plan) {
        var flipped = new AtomicLong();
        var firstAttempt = new AtomicBoolean(true);
        return Outdated.retried(() -> {
            boolean mayGuess = firstAttempt.getAndSet(false);
            var places = new HashMap<Address, Place>();
            var unknown = new ArrayList<Address>();
            ofOneHome.forEach(address -> guesses.inWholePage(address)
                    .filter(unused -> mayGuess)
                    .ifPresentOrElse(
                            place -> places.put(address, place), () -> unknown.addAll(lookedUpAs.apply(address))));
            return locateAll(unknown, true, homebound)
                    .invoke(places::putAll)
                    .chain(() -> runInTurn(plan.apply(places).iterator(), flipped));
        });
    }

    private Uni<Map<Address, Place>> locateAll(List<Address> ofOneHome, boolean claims, Predicate<Address> homebound) {
        var byEntry = new LinkedHashMap<String, Set<Address>>();
        ofOneHome.forEach(address -> byEntry.computeIfAbsent(address.entry(), unused -> new LinkedHashSet<>())
                .add(address));
        var places = new HashMap<Address, Place>();
        Map<Boolean, List<List<Address>>> byWay =
                byEntry.values().stream().map(List::copyOf).collect(partitioningBy(ids -> homebound.test(ids.get(0))));
        return Multi.createBy()
                .concatenating()
                .streams(
                        inChunks(requireNonNull(byWay.get(false)), entries -> locate(entries, claims, List.of())),
                        inChunks(
                                requireNonNull(byWay.get(true)),
                                entries -> ask(
                                                entries.get(0).get(0).home(),
                                                entries,
                                                claims,
                                                PlaceJob.Others.UNKNOWN,
                                                List.of())
                                        .map(List::of)))
                .invoke(asked -> asked.forEach(located -> places.putAll(located.places())))
                .collect()
                .last()
                .replaceWith(places);
    }

    private static <T> Multi<T> inChunks(List<List<Address>> entries, Function<List<List<Address>>, Uni<T>> step) {
        return Multi.createFrom()
                .iterable(Chunks.of(entries, ENTRIES_PER_SCRIPT))
                .onItem()
                .transformToUniAndConcatenate(step::apply);
    }

    /** What each lane that was asked has said. */
    private Uni<List<PlaceJob.Located>> locate(List<List<Address>> entries, boolean claims, List<Activity> calendars) {
        Lane home = entries.get(0).get(0).home();
        Lane likely = claims || firstTakesAll ? Lane.FIRST : home;
        return askFirst(likely, entries, claims, calendars).chain(first -> {
            List<List<Address>> rest = first.lacking(entries);
            return rest.isEmpty() || first.takesAll() || home.equals(Lane.FIRST)
                    ? Uni.createFrom().item(List.of(first))
                    : ask(likely.equals(home) ? Lane.FIRST : home, rest, claims, PlaceJob.Others.UNKNOWN, calendars)
                            .map(second -> List.of(first, second));
        });
    }

    /** A failover or a restore can give the first lane its room back, after users have gone home. They must stay there. */
    private Uni<PlaceJob.Located> askFirst(
            Lane lane, List<List<Address>> entries, boolean claims, List<Activity> calendars) {
        if (othersEmpty) {
            return ask(lane, entries, claims, PlaceJob.Others.EMPTY, calendars);
        }
        return ask(lane, entries, claims, PlaceJob.Others.UNKNOWN, calendars)
                .chain(located -> claims
                                && located.takesAll()
                                && !located.lacking(entries).isEmpty()
                        ? others().chain(others -> ask(lane, entries, true, others, calendars))
                        : Uni.createFrom().item(located));
    }

    private Uni<PlaceJob.Others> others() {
        return lanes.fields(lanes.all().subList(1, Lane.COUNT), LaneKeys::offsets, List.of())
                .map(tables -> {
                    boolean empty = tables.stream().allMatch(table -> table.get(0) == null);
                    othersEmpty = empty;
                    return empty ? PlaceJob.Others.EMPTY : PlaceJob.Others.USED;
                });
    }

    private Uni<PlaceJob.Located> ask(
            Lane lane, List<List<Address>> entries, boolean claims, PlaceJob.Others others, List<Activity> calendars) {
        return lanes.run(new PlaceJob(lanes.of(lane), entries, claims, others, calendars))
                .invoke(located -> {
                    located.places().values().forEach(guesses::remember);
                    layouts.remember(lane, located.layout());
                    if (lane.equals(Lane.FIRST)) {
                        firstTakesAll = located.takesAll();
                        if (!located.takesAll()) {
                            othersEmpty = false;
                        }
                    }
                });
    }

    private static Found found(Address address, List<PlaceJob.Located> asked) {
        PlaceJob.Located last = asked.get(asked.size() - 1);
        return new Found(last.lane(), Optional.ofNullable(last.places().get(address)), last.layout());
    }

    private Uni<Long> runInTurn(Iterator<? extends Job<Long>> jobs, AtomicLong flipped) {
        if (!jobs.hasNext()) {
            return Uni.createFrom().item(flipped.get());
        }
        return lanes.run(jobs.next()).chain(more -> {
            flipped.addAndGet(more);
            return runInTurn(jobs, flipped);
        });
    }
}

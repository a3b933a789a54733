package dev.daybits.store.kept;

import dev.daybits.keys.Lane;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** An activity's seals in each lane, as {@code includes/ledger.lua} describes them. They cover all finished days. */
final class Seals {
    private final List<String> byLane;
    private final List<Lane> renewed;
    private final Map<LocalDate, List<Optional<String>>> tokens = new HashMap<>();

    /** @param renewed the lanes that have just been given their newest seal */
    Seals(List<String> byLane, List<Lane> renewed) {
        this.byLane = byLane;
        this.renewed = renewed;
    }

    /** Whether no lane had a seal for a day until just now. */
    boolean areNewFor(LocalDate day) {
        return renewed.size() == Lane.COUNT
                && byLane.stream()
                        .flatMap(seals -> Stream.of(seals.split(" ")).skip(1))
                        .noneMatch(older -> coverAllBefore(older, day.plusDays(1)));
    }

    static boolean coverAllBefore(String seals, LocalDate day) {
        return seals.compareTo(day.toString()) > 0;
    }

    /** In each lane that has had the activity, the oldest token that covers a day. It lasts until any day up to that changes. */
    List<Optional<String>> upTo(LocalDate last) {
        return tokens.computeIfAbsent(
                last,
                unused -> byLane.stream()
                        .map(seals -> Stream.of(seals.split(" "))
                                .filter(seal -> coverAllBefore(seal, last.plusDays(1)))
                                .reduce((newer, older) -> older)
                                .map(seal -> seal.substring(seal.indexOf('=') + 1)))
                        .toList());
    }
}

package dev.daybits.store.query;

import dev.daybits.model.Activity;
import dev.daybits.model.sets.Bitmap;
import dev.daybits.model.time.DayRange;
import dev.daybits.store.days.Ledger;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** The ledgers that one query has needed so far. */
public final class LedgerCache {
    /** To name this many days, some of which may be absent, costs less than to read a ledger. */
    private static final int DAYS_WITHOUT_LEDGER = 100;

    private final Function<Activity, Ledger> reader;
    private final Map<Activity, Ledger> ledgers = new HashMap<>();
    private final Set<Bitmap.Day> named = new HashSet<>();

    LedgerCache(Function<Activity, Ledger> reader) {
        this.reader = reader;
    }

    /** For a query about one activity, whose ledger has been read. */
    public static LedgerCache holding(Activity activity, Ledger ledger) {
        return holding(activity, ledger, unused -> ledger);
    }

    /** For one that may be about others too. */
    static LedgerCache holding(Activity activity, Ledger ledger, Function<Activity, Ledger> others) {
        var cache = new LedgerCache(others);
        cache.ledgers.put(activity, ledger);
        return cache;
    }

    Ledger of(Activity activity) {
        return ledgers.computeIfAbsent(activity, reader);
    }

    /** Every day of the range on which someone is active, and perhaps others. */
    List<LocalDate> daysToRead(Activity activity, DayRange range) {
        return canName(activity, range) ? range.dates() : of(activity).activeDays(range);
    }

    /** Every day that was written and has not expired, and perhaps others, from one up to another that is left out. */
    List<LocalDate> liveDays(Activity activity, LocalDate from, LocalDate end) {
        if (!from.equals(LocalDate.MIN) && canName(activity, new DayRange(from, end.minusDays(1)))) {
            return from.datesUntil(end).toList();
        }
        Ledger ledger = of(activity);
        return ledger.days().subMap(from, end).keySet().stream()
                .filter(ledger.folded()::isBefore)
                .toList();
    }

    private boolean canName(Activity activity, DayRange range) {
        if (ledgers.containsKey(activity) || range.length() > DAYS_WITHOUT_LEDGER) {
            return false;
        }
        range.dates().forEach(date -> named.add(new Bitmap.Day(activity, date)));
        return named.size() <= DAYS_WITHOUT_LEDGER;
    }
}

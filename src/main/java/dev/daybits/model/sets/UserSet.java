package dev.daybits.model.sets;

import dev.daybits.model.Activity;
import dev.daybits.model.Property;
import dev.daybits.model.PropertyValue;
import dev.daybits.model.RuleName;
import dev.daybits.model.time.DayRange;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.IntStream;

/** A set of users, as an expression over stored bitmaps. */
public sealed interface UserSet {

    record In(Bitmap bitmap) implements UserSet {}

    /** Active on at least one of the days. */
    record SomeDay(Activity activity, DayRange days) implements UserSet {}

    /** Active on all of the days. */
    record EveryDay(Activity activity, DayRange days) implements UserSet {}

    /** Active on any day before this one, expired days included. Exact only while this day has not expired. */
    record Before(Activity activity, LocalDate date) implements UserSet {}

    /** Active on this day or any later one. */
    record Since(Activity activity, LocalDate date) implements UserSet {}

    /** Those whose number of active days in a range has a 1 at one binary digit. See {@link Digits}. */
    record DayCountDigit(Activity activity, DayRange days, int digit) implements UserSet {}

    /** Those who took the steps of a funnel up to one, which counts from 0. */
    record Reached(Funnel funnel, int step) implements UserSet {}

    record HasValue(Property property, List<PropertyValue> oneOf) implements UserSet {}

    /** Those whose streak is at least so long at a time. Exact only if no standing is pending then. */
    record OnStreak(RuleName rule, int atLeast, Instant asOf) implements UserSet {}

    record AnyOf(List<UserSet> sets) implements UserSet {}

    record AllOf(List<UserSet> sets) implements UserSet {}

    record Except(UserSet kept, UserSet dropped) implements UserSet {}

    static UserSet nobody() {
        return new AnyOf(List.of());
    }

    /** The digits of each user's number of active days in a range, lowest first. */
    static List<UserSet> dayCount(Activity activity, DayRange days) {
        return IntStream.range(0, Digits.of(days.length()))
                .<UserSet>mapToObj(digit -> new DayCountDigit(activity, days, digit))
                .toList();
    }

    default UserSet and(UserSet other) {
        return new AllOf(List.of(this, other));
    }

    default UserSet or(UserSet other) {
        return new AnyOf(List.of(this, other));
    }

    default UserSet except(UserSet other) {
        return new Except(this, other);
    }
}

package dev.daybits.store.redis;

import java.util.BitSet;
import java.util.stream.IntStream;

/** Redis numbers the bits of each byte from the high end, and {@link BitSet} from the low end. */
public final class RedisBits {
    private RedisBits() {}

    /** The numbers of the set bits, ascending. */
    public static IntStream setIn(byte[] bitmap) {
        byte[] mirrored = new byte[bitmap.length];
        for (int i = 0; i < bitmap.length; i++) {
            mirrored[i] = (byte) (Integer.reverse(bitmap[i]) >>> (Integer.SIZE - Byte.SIZE));
        }
        return BitSet.valueOf(mirrored).stream();
    }

    /** A bit past the end is not. */
    public static boolean isSet(byte[] bitmap, int bit) {
        return bit / Byte.SIZE < bitmap.length && (bitmap[bit / Byte.SIZE] & 0x80 >>> bit % Byte.SIZE) != 0;
    }

    /** A copy in which one bit is not set. */
    public static byte[] without(byte[] bitmap, int bit) {
        byte[] copy = bitmap.clone();
        copy[bit / Byte.SIZE] &= (byte) ~(0x80 >>> bit % Byte.SIZE);
        return copy;
    }

    /** Sets one bit of a user's 32-bit word for each user who is in a bitmap. Both start with the same user. */
    public static void spread(byte[] bitmap, int bit, byte[] words) {
        int mask = 0x80 >>> bit % Byte.SIZE;
        for (int user = 0; user < bitmap.length * Byte.SIZE; user++) {
            int isIn = bitmap[user / Byte.SIZE] >> (7 - user % Byte.SIZE) & 1;
            words[user * Integer.BYTES + bit / Byte.SIZE] |= (byte) (isIn * mask);
        }
    }
}

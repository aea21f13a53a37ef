using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Craftbox
{
    public sealed partial class Catalog
    {
        /// <summary>
        /// The number of the recipe that a kind of machine makes of its input slots, which are its grid row by row.
        /// It calls no mod, and allocates nothing.
        /// </summary>
        public unsafe int? Find(int machine, ReadOnlySpan<Slot> inputs)
        {
            int recipe;
            fixed (Slot* start = inputs)
            {
                Check(Native.craftbox_find(Handle, machine, start, (UIntPtr)inputs.Length, &recipe));
            }
            return recipe < 0 ? (int?)null : recipe;
        }
    }

    /// <summary>A runtime or a world.</summary>
    public abstract unsafe class Ticking : CraftboxObject
    {
        private TickEvent[] events = Array.Empty<TickEvent>();

        private protected Ticking(ulong handle) : base(handle) { }

        /// <summary>How much of a machine's job is done, from 0 to 1, if it has one.</summary>
        public double? Progress(ulong key)
        {
            double progress;
            Check(Native.craftbox_progress(Handle, key, &progress));
            return progress < 0 ? (double?)null : progress;
        }

        /// <summary>What is in one of a machine's tanks. They are counted from 0, in the order of their definition.</summary>
        public TankLevel Level(ulong key, int tank)
        {
            TankLevel level;
            Check(Native.craftbox_level(Handle, key, tank, &level));
            return level;
        }

        private protected ArraySegment<TickEvent> Advance(IntPtr lend, IntPtr user)
        {
            TickEvent* start;
            UIntPtr count;
            Check(Native.craftbox_tick(Handle, lend, user, &start, &count));
            if (events.Length < (int)count)
            {
                events = new TickEvent[2 * (int)count];
            }
            new ReadOnlySpan<TickEvent>(start, (int)count).CopyTo(events);
            return new ArraySegment<TickEvent>(events, 0, (int)count);
        }
    }

    public sealed partial class World
    {
        /// <summary>Advances by one tick, and says what the machines did. The next tick overwrites that.</summary>
        public ArraySegment<TickEvent> Tick() => Advance(IntPtr.Zero, IntPtr.Zero);
    }

    public sealed unsafe partial class Runtime
    {
        private static readonly Native.Lend Lender = Lend;
        private static readonly IntPtr LenderPointer = Marshal.GetFunctionPointerForDelegate(Lender);

        // One for each tick that is running on this thread, since a callback may tick another runtime.
        [ThreadStatic] private static Loan loan;

        /// <summary>
        /// Uses a machine up to <paramref name="times"/> times, and says how many crafts that made or started.
        /// <paramref name="slots"/> are its inputs followed by its outputs, and are changed in place.
        /// </summary>
        public int Craft(ulong key, Span<Slot> slots, ulong? actor = null, int times = 1)
        {
            var (who, most) = (actor.GetValueOrDefault(), checked((uint)times));
            int crafts;
            fixed (Slot* start = slots)
            {
                Check(Native.craftbox_craft(Handle, key, start, (UIntPtr)slots.Length, actor == null ? null : &who, most, &crafts));
            }
            return crafts;
        }

        /// <summary>Has the next tick look at a machine. Call it whenever you have changed the machine's slots.</summary>
        public void Wake(ulong key) => Check(Native.craftbox_wake(Handle, key));

        /// <summary>Puts as much of a fluid or an energy as fits into a machine's tanks, and says how much.</summary>
        public ulong Fill(ulong key, int thing, ulong amount)
        {
            ulong moved;
            Check(Native.craftbox_fill(Handle, key, thing, amount, &moved));
            return moved;
        }

        /// <summary>Takes up to <paramref name="amount"/> of it out of a machine's tanks, and says how much.</summary>
        public ulong Drain(ulong key, int thing, ulong amount)
        {
            ulong moved;
            Check(Native.craftbox_drain(Handle, key, thing, amount, &moved));
            return moved;
        }

        /// <summary>
        /// Advances by one tick, and says what the machines did. The next tick overwrites that.
        /// <paramref name="lend"/> gives a machine's slots by its key, or null if it is not loaded. If it throws, the tick is
        /// finished without that machine. The exception is then thrown on, and the events come with those of the next tick.
        /// </summary>
        public ArraySegment<TickEvent> Tick(Func<ulong, Slot[]?> lend)
        {
            var outer = loan;
            loan = new Loan { Lend = lend };
            try
            {
                return Advance(LenderPointer, IntPtr.Zero);
            }
            catch (CraftboxException) when (loan.Failure != null)
            {
                ExceptionDispatchInfo.Throw(loan.Failure);
                throw;
            }
            finally
            {
                loan.Unpin();
                loan = outer;
            }
        }

        [MonoPInvokeCallback(typeof(Native.Lend))]
        private static byte Lend(IntPtr user, ulong key, Slot** slots, UIntPtr* count)
        {
            try
            {
                loan.Unpin();
                if (loan.Lend(key) is Slot[] lent)
                {
                    loan.Pin = GCHandle.Alloc(lent, GCHandleType.Pinned);
                    *slots = (Slot*)loan.Pin.AddrOfPinnedObject();
                    *count = (UIntPtr)lent.Length;
                }
                return 1;
            }
            catch (Exception exception)
            {
                loan.Failure ??= exception;
                return 0;
            }
        }

        private struct Loan
        {
            public Func<ulong, Slot[]?> Lend;
            public GCHandle Pin;
            public Exception? Failure;

            public void Unpin()
            {
                if (Pin.IsAllocated)
                {
                    Pin.Free();
                }
            }
        }
    }
}

using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Craftbox
{
    /// <summary>
    /// One of the game's own slots. The default is an empty one, and <see cref="Catalog.Slot"/> makes a filled one.
    /// Its numbers hold for one load of the mods, so never store or send them as they are.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Slot : IEquatable<Slot>
    {
        /// <summary>Makes one from its numbers.</summary>
        public Slot(int item, int count, int data = 0) => (Item, Count, Data) = (item, count, data);

        /// <summary>The item's number in the catalog.</summary>
        public int Item { get; }

        /// <summary>How many there are. With 0 the slot is empty.</summary>
        public int Count { get; }

        /// <summary>The number that the catalog has given to the items' data, or 0 if they have none.</summary>
        public int Data { get; }

        /// <summary>The same items in another amount.</summary>
        public Slot WithCount(int count) => count == 0 ? default : new Slot(Item, count, Data);

        /// <inheritdoc/>
        public bool Equals(Slot other) => Count == other.Count && (Count == 0 || (Item, Data) == (other.Item, other.Data));

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Slot other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => Count == 0 ? 0 : HashCode.Combine(Item, Count, Data);

        /// <summary>Whether they hold the same.</summary>
        public static bool operator ==(Slot left, Slot right) => left.Equals(right);

        /// <summary>Whether they differ.</summary>
        public static bool operator !=(Slot left, Slot right) => !left.Equals(right);
    }

    /// <summary>The place of a block. Y is up.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Position : IEquatable<Position>
    {
        /// <summary>Makes one from its coordinates.</summary>
        public Position(int x, int y, int z) => (X, Y, Z) = (x, y, z);

        /// <summary>It grows to the east.</summary>
        public int X { get; }

        /// <summary>It grows upwards.</summary>
        public int Y { get; }

        /// <summary>It grows to the south.</summary>
        public int Z { get; }

        /// <inheritdoc/>
        public bool Equals(Position other) => (X, Y, Z) == (other.X, other.Y, other.Z);

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Position other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => HashCode.Combine(X, Y, Z);

        /// <inheritdoc/>
        public override string ToString() => $"{X} {Y} {Z}";

        /// <summary>Whether they are the same place.</summary>
        public static bool operator ==(Position left, Position right) => left.Equals(right);

        /// <summary>Whether they differ.</summary>
        public static bool operator !=(Position left, Position right) => !left.Equals(right);
    }

    /// <summary>Something that a machine did in a tick.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct TickEvent
    {
        /// <summary>The machine's key.</summary>
        public ulong Key { get; }

        /// <summary>What it did.</summary>
        public EventKind Kind { get; }

        /// <summary>Why it stalled, if it did.</summary>
        public Code Code { get; }

        /// <summary>Where it is, or zeros if it was given no position.</summary>
        public Position Position { get; }
    }

    /// <summary>What is in one tank.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct TankLevel
    {
        /// <summary>How much it holds.</summary>
        public ulong Amount { get; }

        /// <summary>How much it can hold.</summary>
        public ulong Capacity { get; }

        /// <summary>A number from <see cref="Catalog.ThingNumber"/>, or -1 if the tank is empty.</summary>
        public int Thing { get; }
    }

    /// <summary>A mod's call of one of the game's functions.</summary>
    public sealed class FunctionCall
    {
        internal FunctionCall(Dictionary<string, object?> fields)
        {
            ModId = (string)fields["mod_id"]!;
            Actor = fields["actor"] == null ? (ulong?)null : Read.Large(fields["actor"]);
            Arguments = (Dictionary<string, object>)fields["arguments"]!;
        }

        /// <summary>The mod that is calling.</summary>
        public string ModId { get; }

        /// <summary>Who is acting, if anybody is.</summary>
        public ulong? Actor { get; }

        /// <summary>What the mod has passed. Whole numbers are <c>long</c>, and others <c>double</c>.</summary>
        public Dictionary<string, object> Arguments { get; }
    }

    /// <summary>A call has failed.</summary>
    public sealed class CraftboxException : Exception
    {
        internal CraftboxException(Code code, string message, Diagnostic[] diagnostics) : base(message) =>
            (Code, Diagnostics) = (code, diagnostics);

        /// <summary>What kind of failure it is.</summary>
        public Code Code { get; }

        /// <summary>Every problem that a failed load has found.</summary>
        public IReadOnlyList<Diagnostic> Diagnostics { get; }
    }

    /// <summary>Throw it in one of the game's functions, to refuse the mod's call with a reason.</summary>
    public sealed class RefusalException : Exception
    {
        /// <summary>The mod gets <paramref name="reason"/>.</summary>
        public RefusalException(string reason) : base(reason) { }
    }
}

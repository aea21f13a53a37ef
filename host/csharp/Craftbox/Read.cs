using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;

namespace Craftbox
{
    /// <summary>From parsed JSON to the types of results.</summary>
    internal static class Read
    {
        internal static int Small(object? json) => Convert.ToInt32(json, CultureInfo.InvariantCulture);

        internal static ulong Large(object? json) => Convert.ToUInt64(json, CultureInfo.InvariantCulture);

        internal static double Float(object? json) => Convert.ToDouble(json, CultureInfo.InvariantCulture);

        internal static T Choice<T>(object? json) where T : struct => Enum.Parse<T>((string)json!, ignoreCase: true);

        internal static Dictionary<string, object?> Fields(object? json) => (Dictionary<string, object?>)json!;

        internal static T[] List<T>(object? json, Func<object?, T> read) => ((List<object?>)json!).Select(read).ToArray();

        internal static Dictionary<string, T> Map<T>(object? json, Func<object?, T> read) =>
            Fields(json).ToDictionary(field => field.Key, field => read(field.Value));

        internal static Dictionary<ulong, T> KeyedMap<T>(object? json, Func<object?, T> read) =>
            Fields(json).ToDictionary(field => Large(field.Key), field => read(field.Value));

        internal static Position Position(object? json)
        {
            var parts = List(json, Small);
            return new Position(parts[0], parts[1], parts[2]);
        }

        internal static Slot Slot(object? json)
        {
            var parts = List(json, Small);
            return new Slot(parts[0], parts[1], parts[2]);
        }
    }
}

using System.Diagnostics;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.Json.Nodes;

namespace Craftbox.Tests;

/// <summary>Races the same lookups in Rust, through C and through C#, taking turns in one process.</summary>
internal static class Bench
{
    [DllImport("rust_lookups")] private static extern int rust_lookups();
    [DllImport("c_lookups")] private static extern int c_lookups(ulong catalog, int table, Slot[] grids, int count);

    public static int Run()
    {
        var corpus = Environment.GetEnvironmentVariable("CRAFTBOX_CORPUS")!;
        using var catalog = new Loader(Path.Combine(corpus, "vanilla-26.1.zip")).LoadCatalog();
        var items = catalog.Ids("item").ToDictionary(id => id, id => catalog.Slot(id));
        var named = File.ReadLines(Path.Combine(corpus, "vanilla-26.1-grids.jsonl")).Select(line => JsonNode.Parse(line)!["grid"]!.AsArray().Select(cell => (string?)cell));
        var grids = named.Where(grid => grid.All(id => id == null || items.ContainsKey(id))).SelectMany(grid => grid.Select(id => id == null ? default : items[id])).ToArray();
        var (table, count) = (catalog.MachineNumber("crafting_table"), grids.Length / 9);
        var handle = (ulong)typeof(CraftboxObject).GetProperty("Handle", BindingFlags.NonPublic | BindingFlags.Instance)!.GetValue(catalog)!;

        int InCSharp()
        {
            var found = 0;
            for (var grid = 0; grid < count; grid++)
            {
                found += catalog.Find(table, grids.AsSpan(9 * grid, 9)).HasValue ? 1 : 0;
            }
            return found;
        }
        (string Name, Func<int> Round)[] contenders = [("Rust", rust_lookups), ("C", () => c_lookups(handle, table, grids, count)), ("C#", InCSharp)];
        if (contenders.Any(each => each.Round() != rust_lookups()))
        {
            throw new InvalidOperationException("They do not find the same.");
        }
        var (best, allocated) = (contenders.Select(_ => double.MaxValue).ToArray(), 0L);
        for (var clock = Stopwatch.StartNew(); clock.Elapsed.TotalSeconds < 5;)
        {
            for (var place = 0; place < contenders.Length; place++)
            {
                // C and C# share a catalog, and Rust has its own. Without this, only C# would find its data in the cache.
                contenders[place].Round();
                var (bytes, began) = (GC.GetAllocatedBytesForCurrentThread(), Stopwatch.GetTimestamp());
                contenders[place].Round();
                best[place] = Math.Min(best[place], Stopwatch.GetElapsedTime(began).TotalNanoseconds / count);
                allocated += GC.GetAllocatedBytesForCurrentThread() - bytes;
            }
        }
        Console.WriteLine($"A lookup among vanilla's recipes, over {count} grids. C# allocated {allocated} bytes.");
        foreach (var (contender, time) in contenders.Zip(best))
        {
            Console.WriteLine($"{contender.Name,-5}{time,6:F1} ns{time / best[0],6:F2} times Rust's");
        }
        return 0;
    }
}

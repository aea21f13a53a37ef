using System.Reflection;
using System.Runtime.CompilerServices;

namespace Craftbox.Tests;

/// <summary>What the shared script cannot say: exceptions in callbacks, threads, lifetimes and allocation.</summary>
internal static class Tests
{
    public static int Run()
    {
        var tests = typeof(Tests).GetMethods(BindingFlags.Public | BindingFlags.Static).Where(each => each.Name != nameof(Run)).ToList();
        var failed = 0;
        foreach (var test in tests)
        {
            try
            {
                test.CreateDelegate<Action>()();
            }
            catch (Exception failure)
            {
                Console.WriteLine($"{test.Name}: {failure}");
                failed++;
            }
        }
        Console.WriteLine($"{tests.Count - failed} passed, {failed} failed");
        return failed;
    }

    private static void Check(bool holds, [CallerArgumentExpression(nameof(holds))] string what = "")
    {
        if (!holds)
        {
            throw new InvalidOperationException(what);
        }
    }

    private static T Throws<T>(Action action) where T : Exception
    {
        try
        {
            action();
        }
        catch (T exception)
        {
            return exception;
        }
        throw new InvalidOperationException($"no {typeof(T)} was thrown");
    }

    private static World WithFunction(GameFunction function)
    {
        using var loader = new Loader();
        loader.SetCache(Environment.GetEnvironmentVariable("CRAFTBOX_CACHE")!);
        loader.AddMods("host/script/surveyor");
        loader.AddFunction("f", function);
        return loader.LoadWorld();
    }

    private static Dictionary<string, object> Ask(World world) => world.Emit("player_joined", new() { ["base:ask"] = "base:f" })[0].Data;

    public static void AFunctionOutlivesItsLoaderAndItsExceptionIsLogged()
    {
        var (lines, nothing) = (new List<string>(), (string?)null);
        Log.Set((level, line) => lines.Add($"{level} {line}"));
        // This exception starts as a fault of the processor, which wasmtime sees first.
        using var world = WithFunction(_ => new() { ["base:length"] = nothing!.Length });
        GC.Collect();
        Check(Ask(world)["surveyor:problem"] is "the game's function failed");
        Check(lines is [var only] && only.StartsWith("Error", StringComparison.Ordinal) && only.Contains("NullReferenceException"));
        Log.Set(null);
    }

    public static void CallingBackInIsAnError()
    {
        World? world = null;
        world = WithFunction(_ => new()
        {
            ["base:tick"] = Throws<CraftboxException>(() => world!.Tick()).Code,
            ["base:dispose"] = Throws<CraftboxException>(world!.Dispose).Code,
        });
        Check(Ask(world).Values.ToArray() is ["inuse", "inuse"]);
        world.Dispose();
        world.Dispose();
        Throws<ObjectDisposedException>(() => world.CurrentTick());
    }

    public static void AFunctionCanThrowAndCollectOnAThreadWithASmallStack()
    {
        using var world = WithFunction(_ =>
        {
            GC.Collect();
            throw new RefusalException(Thread.CurrentThread.Name!);
        });
        object? reason = null;
        var thread = new Thread(() => reason = Ask(world)["surveyor:problem"], 400 * 1024) { Name = "small" };
        thread.Start();
        thread.Join();
        Check(reason is "small");
    }

    public static void DataComesBackAsItWent()
    {
        using var catalog = new Loader().LoadCatalog();
        Dictionary<string, object> Through(object value) => catalog.ReadSlots([catalog.Slot("coal", 1, new() { ["a:b"] = value })])[0]!.Data;
        foreach (var value in new object[] { 2.0, 0.1, long.MinValue, "", " ", "\0\r\n\uffff", true })
        {
            Check(Through(value)["a:b"].Equals(value), $"{value}");
        }
        Check(Through(new byte[] { 0, 255 })["a:b"] is byte[] and [0, 255]);
        Check(Through(new List<object>())["a:b"] is List<object> { Count: 0 });
        foreach (var value in new object[] { "text", 5L })
        {
            Check(Through(new Dictionary<string, object> { ["__type"] = value })["a:b"] is Dictionary<string, object> map && map["__type"].Equals(value));
        }
        var endless = new List<object>();
        endless.Add(endless);
        Throws<ArgumentException>(() => Through(endless));
        Check(Throws<CraftboxException>(() => Through(double.NaN)).Code == Code.BadArgument);
    }

    public static void AnExceptionInLendingIsThrownOnAndNoEventIsLost()
    {
        using var runtime = new Loader().LoadRuntime();
        var slots = new Dictionary<ulong, Slot[]>();
        foreach (var key in new ulong[] { 1, 2 })
        {
            slots[key] = [runtime.Catalog().Slot("iron_ore"), default];
            runtime.AddMachine(key, "furnace");
            runtime.Wake(key);
        }
        Throws<TimeoutException>(() => runtime.Tick(key => key == 1 ? slots[key] : throw new TimeoutException()));
        runtime.Wake(2);
        Check(runtime.Tick(slots.GetValueOrDefault).Select(each => each.Key).ToArray() is [1, 2]);
        Check(slots[1][0] == default && slots[2][0] == default);
    }

    public static void AWorldThatIsCollectedLetsGoOfItsFile()
    {
        var folder = Directory.CreateTempSubdirectory();
        var file = Path.Combine(folder.FullName, "world.db");
        using var loader = new Loader();
        Task.Run(() => loader.LoadWorld().SaveAs(file)).Wait();
        GC.Collect();
        GC.WaitForPendingFinalizers();
        loader.OpenWorld(file).Dispose();
        folder.Delete(recursive: true);
    }

    public static void TheFastCallsAllocateNothing()
    {
        using var runtime = new Loader().LoadRuntime();
        using var catalog = runtime.Catalog();
        runtime.AddMachine(1, "furnace");
        var (furnace, slots) = (catalog.MachineNumber("furnace"), new[] { catalog.Slot("iron_ore", 64), default });
        Func<ulong, Slot[]> lend = _ => slots;
        void Play()
        {
            for (var tick = 0; tick < 500; tick++)
            {
                runtime.Wake(1);
                runtime.Tick(lend);
                Check(catalog.Find(furnace, slots.AsSpan(0, 1)) != null && runtime.Progress(1) != null);
            }
        }
        Play();
        var before = GC.GetAllocatedBytesForCurrentThread();
        Play();
        Check(GC.GetAllocatedBytesForCurrentThread() == before && slots[1].Count == 4);
    }
}

using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Craftbox
{
    /// <summary>Unity's IL2CPP looks for an attribute of this name on each method that native code calls.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) => Type = type;

        public Type Type { get; }
    }

    /// <summary>What mods print, and the library's warnings.</summary>
    public static class Log
    {
        private static readonly Native.Log Receiver = Receive;
        private static volatile Action<LogLevel, string>? current;

        /// <summary>
        /// Sets the log of the whole process, or with null removes it. It may be called on any thread.
        /// In Unity's editor, remove it before scripts are reloaded.
        /// </summary>
        public static void Set(Action<LogLevel, string>? log)
        {
            current = log;
            Native.craftbox_set_log(log == null ? null : Receiver, IntPtr.Zero, null);
        }

        internal static void Write(LogLevel level, string line)
        {
            try
            {
                current?.Invoke(level, line);
            }
            catch (Exception)
            {
                // It must not reach native code, and there is nowhere else to report it.
            }
        }

        [MonoPInvokeCallback(typeof(Native.Log))]
        private static void Receive(IntPtr user, LogLevel level, IntPtr line) => Write(level, Native.Decode(line));
    }

    /// <summary>One of the game's functions. It gives data, or throws a <see cref="RefusalException"/>.</summary>
    public delegate Dictionary<string, object>? GameFunction(FunctionCall call);

    public sealed partial class Loader
    {
        private static readonly Native.Function Caller = CallFunction;
        private static readonly Native.Release Releaser = Release;

        /// <summary>
        /// <paramref name="game"/> is the folder or zip of the game's own content. By default it is the example game <c>base</c>.
        /// </summary>
        public Loader(string? game = null) : base(Create(game)) { }

        private static ulong Create(string? game)
        {
            var code = Native.craftbox_new_loader(game == null ? null : Native.Encode(game), out var loader);
            return code == Code.Ok ? loader : throw Native.LastError(code);
        }

        /// <summary>
        /// Declares a function that mods can call, for all that is loaded from now on. It runs on the thread that has called
        /// the library. If it throws anything but a refusal, that goes to the <see cref="Log"/>, and the mod is refused.
        /// </summary>
        public void AddFunction(string id, GameFunction function)
        {
            var name = Native.Encode(id);
            Check(Native.craftbox_add_function(Handle, name, Caller, GCHandle.ToIntPtr(GCHandle.Alloc(function)), Releaser));
        }

        [MonoPInvokeCallback(typeof(Native.Release))]
        private static void Release(IntPtr user) => GCHandle.FromIntPtr(user).Free();

        [MonoPInvokeCallback(typeof(Native.Function))]
        private static byte CallFunction(IntPtr user, IntPtr call)
        {
            try
            {
                var (hasAnswered, reply) = Answer((GameFunction)GCHandle.FromIntPtr(user).Target, Native.Decode(call));
                return Native.craftbox_reply(Native.Encode(reply)) == Code.Ok && hasAnswered ? (byte)1 : (byte)0;
            }
            catch (Exception exception)
            {
                Log.Write(LogLevel.Error, $"a function of the game failed: {exception}");
                return 0;
            }
        }

        private static (bool HasAnswered, string Reply) Answer(GameFunction function, string call)
        {
            try
            {
                return (true, Json.Write(function(new FunctionCall(Read.Fields(Json.Parse(call))))));
            }
            catch (RefusalException refusal)
            {
                return (false, refusal.Message);
            }
        }
    }
}

#nullable enable
using System;
using System.Collections.Generic;

namespace Throng
{
    // What the constructor of a generated client calls. A server that lacks any of it ends the connection with WrongSchema.
    public partial class ThrongClient
    {
        private readonly List<Requirement> _requirements = new List<Requirement>();

        /// <summary>For generated code: requires the input, a request or a reply.</summary>
        protected void Require(SchemaSection section, string name, params RequiredField[] fields) =>
            AddRequirement(new Requirement(section, name, fields));

        /// <summary>For generated code: requires an entity type, and gives its class and its handlers.</summary>
        protected void RequireType<T>(
            string name, Func<T> create, Action<T> entered, Action<T> updated, Action<T, LeaveReason> left, params RequiredField[] fields)
            where T : ThrongEntity =>
            AddRequirement(new Requirement(SchemaSection.Types, name, fields)
            {
                CreateEntity = () => TryCreate(create),
                Entered = entity => (entity is T ? entered : null)?.Invoke((T)entity),
                Updated = entity => (entity is T ? updated : null)?.Invoke((T)entity),
                Left = (entity, reason) => (entity is T ? left : null)?.Invoke((T)entity, reason),
            });

        /// <summary>For generated code: requires an event, and gives its handler.</summary>
        protected void RequireEvent(string name, Action<GameEvent> received, params RequiredField[] fields) =>
            AddRequirement(new Requirement(SchemaSection.Events, name, fields) { Received = received });

        /// <summary>A game's own part of a generated class can throw. The entity is then a plain one, with no typed events.</summary>
        private ThrongEntity? TryCreate(Func<ThrongEntity> create)
        {
            try
            {
                return create();
            }
            catch (Exception thrown)
            {
                Keep(thrown);
                return null;
            }
        }

        private void AddRequirement(Requirement requirement)
        {
            lock (_native)
            {
                CheckIdle();
                requirement.Register(_native.Pointer);
                _requirements.Add(requirement);
            }
        }
    }
}

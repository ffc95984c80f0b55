// Starts the page on the built-in world.
import { App } from './app.js';
import { connectButtons } from './buttons.js';
import { element } from './dom.js';
import { Engine } from './engine.js';
import { connectFiles, openBuiltIn } from './files.js';
import { causeOf, halt } from './notices.js';
import { connectPointers } from './pointers.js';
import { connectSteering } from './steering.js';

try {
  const app = new App(await Engine.load());
  for (const connect of [connectButtons, connectFiles, connectPointers, connectSteering]) connect(app);
  if (!openBuiltIn(app)) halt(element('#notice-text').textContent ?? '');
} catch (error) {
  halt(`Karst cannot start: ${causeOf(error)}`);
}

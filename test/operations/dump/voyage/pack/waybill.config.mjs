export default { handlers: { Reserve: (_, task) => task.attached.length } };
